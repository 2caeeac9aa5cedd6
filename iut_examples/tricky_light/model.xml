<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// A lamp that takes its time, and sometimes has its own way. A unit is one second.
const int Tsw = 4;     // a touch sooner than this after the last is a quick one
const int Tidle = 20;  // after this long in the dark, a touch may give full light
const int Tlamp = 2;   // the lamp reacts within this

chan touch, off, dim, bright;</declaration>
  <template>
    <name>Lamp</name>
    <declaration>clock x;  // since the last touch</declaration>
    <location id="id0" x="0" y="272">
      <name x="-47" y="264">Off</name>
    </location>
    <location id="id1" x="544" y="272">
      <name x="532" y="233">Dim</name>
    </location>
    <location id="id2" x="1088" y="272">
      <name x="1110" y="264">Bright</name>
    </location>
    <location id="id3" x="272" y="272">
      <name x="242" y="294">Waking</name>
      <label kind="invariant" x="242" y="311">x &lt;= Tlamp</label>
    </location>
    <location id="id4" x="272" y="0">
      <name x="242" y="-56">Startled</name>
      <label kind="invariant" x="242" y="-39">x &lt;= Tlamp</label>
    </location>
    <location id="id5" x="816" y="272">
      <name x="786" y="294">Rising</name>
      <label kind="invariant" x="786" y="311">x &lt;= Tlamp</label>
    </location>
    <location id="id6" x="272" y="476">
      <name x="242" y="498">Falling</name>
      <label kind="invariant" x="242" y="515">x &lt;= Tlamp</label>
    </location>
    <location id="id7" x="816" y="476">
      <name x="786" y="498">Fading</name>
      <label kind="invariant" x="786" y="515">x &lt;= Tlamp</label>
    </location>
    <location id="id8" x="544" y="646">
      <name x="514" y="668">Flickering</name>
      <label kind="invariant" x="514" y="685">x &lt;= Tlamp</label>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id3"/>
      <label kind="guard" x="119" y="212">x &lt; Tidle</label>
      <label kind="synchronisation" x="119" y="229">touch?</label>
      <label kind="assignment" x="119" y="246">x = 0</label>
    </transition>
    <transition>
      <source ref="id0"/><target ref="id4"/>
      <label kind="guard" x="51" y="85">x &gt;= Tidle</label>
      <label kind="synchronisation" x="51" y="102">touch?</label>
      <label kind="assignment" x="51" y="119">x = 0</label>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id1"/>
      <label kind="synchronisation" x="391" y="250">dim!</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id1"/>
      <label kind="synchronisation" x="416" y="119">dim!</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id2"/>
      <label kind="synchronisation" x="663" y="-22">bright!</label>
      <nail x="1088" y="0"/>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id5"/>
      <label kind="guard" x="646" y="212">x &lt; Tsw</label>
      <label kind="synchronisation" x="646" y="229">touch?</label>
      <label kind="assignment" x="646" y="246">x = 0</label>
    </transition>
    <transition>
      <source ref="id5"/><target ref="id2"/>
      <label kind="synchronisation" x="926" y="250">bright!</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id6"/>
      <label kind="guard" x="416" y="374">x &gt;= Tsw</label>
      <label kind="synchronisation" x="416" y="391">touch?</label>
      <label kind="assignment" x="416" y="408">x = 0</label>
    </transition>
    <transition>
      <source ref="id6"/><target ref="id0"/>
      <label kind="synchronisation" x="110" y="382">off!</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id7"/>
      <label kind="guard" x="960" y="374">x &gt;= Tsw</label>
      <label kind="synchronisation" x="960" y="391">touch?</label>
      <label kind="assignment" x="960" y="408">x = 0</label>
    </transition>
    <transition>
      <source ref="id7"/><target ref="id1"/>
      <label kind="synchronisation" x="654" y="382">dim!</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id8"/>
      <label kind="guard" x="1096" y="476">x &lt; Tsw</label>
      <label kind="synchronisation" x="1096" y="493">touch?</label>
      <label kind="assignment" x="1096" y="510">x = 0</label>
      <nail x="1088" y="646"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id0"/>
      <label kind="synchronisation" x="255" y="654">off!</label>
      <nail x="0" y="646"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id1"/>
      <label kind="synchronisation" x="552" y="527">dim!</label>
    </transition>
  </template>
  <template>
    <name>User</name>
    <declaration>clock z;  // since the last touch</declaration>
    <location id="id9" x="0" y="0">
      <name x="30" y="-8">Here</name>
    </location>
    <init ref="id9"/>
    <transition>
      <source ref="id9"/><target ref="id9"/>
      <label kind="guard" x="-25" y="-160">z &gt;= 1</label>
      <label kind="synchronisation" x="-25" y="-143">touch!</label>
      <label kind="assignment" x="-25" y="-126">z = 0</label>
      <nail x="-25" y="-102"/><nail x="25" y="-102"/>
    </transition>
    <transition>
      <source ref="id9"/><target ref="id9"/>
      <label kind="synchronisation" x="-145" y="178">off?</label>
      <nail x="-155" y="170"/><nail x="-105" y="170"/>
    </transition>
    <transition>
      <source ref="id9"/><target ref="id9"/>
      <label kind="synchronisation" x="-15" y="178">dim?</label>
      <nail x="-25" y="170"/><nail x="25" y="170"/>
    </transition>
    <transition>
      <source ref="id9"/><target ref="id9"/>
      <label kind="synchronisation" x="115" y="178">bright?</label>
      <nail x="105" y="170"/><nail x="155" y="170"/>
    </transition>
  </template>
  <system>system User, Lamp;</system>
</nta>
