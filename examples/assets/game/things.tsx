<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="things" tilewidth="16" tileheight="16" tilecount="32" columns="16">
 <image source="things.png" width="256" height="32"/>
 <tile id="0" type="spark">
  <animation>
   <frame tileid="0" duration="250"/>
   <frame tileid="1" duration="100"/>
   <frame tileid="2" duration="100"/>
   <frame tileid="3" duration="100"/>
  </animation>
 </tile>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="160"/>
   <frame tileid="5" duration="160"/>
   <frame tileid="6" duration="160"/>
   <frame tileid="7" duration="160"/>
  </animation>
 </tile>
 <tile id="9">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="10">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="11" type="thorns"/>
 <tile id="12" type="crate">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="13" type="spring">
  <animation>
   <frame tileid="13" duration="400"/>
   <frame tileid="14" duration="200"/>
  </animation>
 </tile>
 <tile id="16">
  <properties>
   <property name="metatile" value="gate"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
