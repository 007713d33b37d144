<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="Ground" tilewidth="16" tileheight="16" tilecount="8" columns="8">
 <image source="ground.png" width="128" height="16"/>
 <tile id="2" type="water"/>
 <tile id="3"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="4" type="bush"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="5"><properties><property name="metatile" type="string" value="stump"/></properties></tile>
</tileset>
