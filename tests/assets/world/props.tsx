<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="Props" tilewidth="24" tileheight="40" tilecount="3" columns="0">
 <tile id="0" type="tree">
  <image source="tree.png" width="24" height="40"/>
  <objectgroup><object id="1" x="9" y="32" width="7" height="8"/></objectgroup>
 </tile>
 <tile id="1" type="pot">
  <image source="pot.png" width="16" height="16"/>
  <objectgroup><object id="1" x="2" y="4" width="12" height="12"><ellipse/></object></objectgroup>
 </tile>
 <tile id="2" type="pot">
  <image source="pot_open.png" width="16" height="16"/>
  <animation><frame tileid="2" duration="100"/><frame tileid="1" duration="50"/></animation>
 </tile>
</tileset>
