<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="props" tilewidth="32" tileheight="48" tilecount="6" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="tree">
  <image source="maple.png" width="32" height="48"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="9" y="36" width="14" height="9"/>
  </objectgroup>
 </tile>
 <tile id="1" type="tree">
  <image source="oak.png" width="32" height="48"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="9" y="36" width="14" height="9"/>
  </objectgroup>
 </tile>
 <tile id="2" type="pot">
  <image source="pot.png" width="16" height="16"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="6" width="12" height="10"/>
  </objectgroup>
 </tile>
 <tile id="3" type="stone">
  <image source="stone.png" width="16" height="32"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="22" width="12" height="9"/>
  </objectgroup>
 </tile>
 <tile id="4" type="sign">
  <image source="sign.png" width="16" height="16"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="8" width="12" height="8"/>
  </objectgroup>
 </tile>
 <tile id="5" type="altar">
  <image source="altar.png" width="32" height="32"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="3" y="16" width="26" height="15"/>
  </objectgroup>
 </tile>
</tileset>
