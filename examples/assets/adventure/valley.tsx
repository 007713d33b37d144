<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="valley" tilewidth="16" tileheight="16" tilecount="208" columns="16">
 <image source="valley.png" width="256" height="208"/>
 <tile id="0" type="bush"/>
 <tile id="1">
  <properties>
   <property name="metatile" value="stubble"/>
  </properties>
 </tile>
 <tile id="2" type="wall"/>
 <tile id="3" type="wall"/>
 <tile id="4" type="wall"/>
 <tile id="5" type="wall"/>
 <tile id="14" type="wall"/>
 <tile id="15" type="wall"/>
 <tile id="16" type="wall"/>
 <tile id="17" type="wall"/>
 <tile id="18" type="wall"/>
 <tile id="19" type="wall"/>
 <tile id="24" type="wall"/>
 <tile id="25" type="wall">
  <animation>
   <frame tileid="25" duration="300"/>
   <frame tileid="26" duration="300"/>
   <frame tileid="27" duration="300"/>
   <frame tileid="28" duration="300"/>
  </animation>
 </tile>
 <tile id="26" type="wall"/>
 <tile id="27" type="wall"/>
 <tile id="28" type="wall"/>
 <tile id="29" type="wall"/>
 <tile id="30" type="wall"/>
 <tile id="31" type="wall"/>
 <tile id="32" type="wall"/>
 <tile id="33" type="wall"/>
 <tile id="34" type="wall"/>
 <tile id="35" type="wall"/>
 <tile id="36" type="wall"/>
 <tile id="37" type="wall"/>
 <tile id="42" type="wall"/>
 <tile id="44" type="wall"/>
 <tile id="45" type="wall"/>
 <tile id="49" type="wall"/>
 <tile id="50" type="wall"/>
 <tile id="56" type="wall"/>
 <tile id="62" type="wall"/>
 <tile id="64" type="wall"/>
 <tile id="65" type="wall"/>
 <tile id="66" type="wall"/>
 <tile id="67" type="wall"/>
 <tile id="68">
  <properties>
   <property name="solid" type="bool" value="false"/>
  </properties>
 </tile>
 <tile id="69">
  <properties>
   <property name="solid" type="bool" value="false"/>
  </properties>
 </tile>
 <tile id="70" type="wall"/>
 <tile id="71">
  <properties>
   <property name="solid" type="bool" value="false"/>
  </properties>
 </tile>
 <tile id="72" type="wall"/>
 <tile id="81" type="wall"/>
 <tile id="82" type="wall"/>
 <tile id="83" type="wall"/>
 <tile id="84" type="wall"/>
 <tile id="85" type="wall"/>
 <tile id="86" type="wall"/>
 <tile id="87" type="wall"/>
 <tile id="88" type="wall"/>
 <tile id="89" type="wall"/>
 <tile id="90" type="wall"/>
 <tile id="92" type="wall"/>
 <tile id="93" type="wall"/>
 <tile id="102" type="wall"/>
 <tile id="103" type="wall"/>
 <tile id="104" type="wall"/>
 <tile id="105" type="wall"/>
 <tile id="106" type="wall"/>
 <tile id="107" type="wall"/>
 <tile id="108" type="wall"/>
 <tile id="109" type="wall"/>
 <tile id="110" type="wall"/>
 <tile id="113" type="wall"/>
 <tile id="114" type="wall"/>
 <tile id="115" type="wall"/>
 <tile id="116" type="wall"/>
 <tile id="119" type="wall"/>
 <tile id="120" type="wall"/>
 <tile id="121" type="wall"/>
 <tile id="122" type="wall"/>
 <tile id="124" type="wall"/>
 <tile id="125" type="wall"/>
 <tile id="127" type="wall"/>
 <tile id="128" type="wall"/>
 <tile id="130" type="wall"/>
 <tile id="131" type="wall"/>
 <tile id="132" type="wall"/>
 <tile id="133" type="wall"/>
 <tile id="137" type="wall"/>
 <tile id="138" type="wall"/>
 <tile id="139" type="wall"/>
 <tile id="140" type="wall"/>
 <tile id="141" type="wall"/>
 <tile id="142" type="wall"/>
 <tile id="143" type="wall"/>
 <tile id="144" type="wall"/>
 <tile id="145" type="wall"/>
 <tile id="146" type="wall"/>
 <tile id="147" type="wall"/>
 <tile id="160" type="wall"/>
 <tile id="161" type="wall"/>
 <tile id="162" type="wall"/>
 <tile id="164" type="wall"/>
 <tile id="165" type="wall"/>
 <tile id="166" type="wall"/>
 <tile id="167" type="wall"/>
 <tile id="168" type="wall"/>
 <tile id="169" type="wall"/>
 <tile id="170" type="wall"/>
 <tile id="171" type="wall"/>
 <tile id="172" type="wall"/>
 <tile id="173" type="wall"/>
 <tile id="174" type="wall"/>
 <tile id="175" type="wall"/>
 <tile id="176" type="wall"/>
 <tile id="177" type="wall"/>
 <tile id="178" type="wall"/>
 <tile id="179" type="wall"/>
 <tile id="180" type="wall"/>
 <tile id="181" type="wall"/>
 <tile id="182" type="wall"/>
 <tile id="183" type="wall"/>
 <tile id="193" type="wall"/>
 <tile id="194" type="wall"/>
 <tile id="195" type="wall"/>
 <tile id="199" type="wall"/>
 <tile id="200" type="wall"/>
 <tile id="202" type="wall"/>
 <tile id="203" type="wall"/>
 <tile id="205" type="wall"/>
</tileset>
