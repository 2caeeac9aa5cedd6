<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// A lamp with one touch pad. A unit is one second.
const int Tsw = 4;     // a touch sooner than this after the last is a quick one
const int Tidle = 20;  // after this long in the dark, a touch gives full light
const int Treact = 2;  // the user leaves at least this between touches
const int Tpause = 0;  // and rests for this long after two touches that were closer than that

chan touch, off, dim, bright;</declaration>
  <template>
    <name>Light</name>
    <declaration>clock x;  // since the last touch</declaration>
    <location id="id0" x="0" y="0">
      <name x="-43" y="-8">Off</name>
    </location>
    <location id="id1" x="680" y="0">
      <name x="702" y="-8">Dim</name>
    </location>
    <location id="id2" x="340" y="476">
      <name x="319" y="496">Bright</name>
    </location>
    <location id="id3" x="340" y="0">
      <name x="323" y="-37">ToDim</name>
      <committed/>
    </location>
    <location id="id4" x="510" y="238">
      <name x="532" y="230">ToBright</name>
      <committed/>
    </location>
    <location id="id5" x="170" y="238">
      <name x="113" y="230">ToOff</name>
      <committed/>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id3"/>
      <label kind="guard" x="136" y="-56">x &lt; Tidle</label>
      <label kind="synchronisation" x="136" y="-39">touch?</label>
      <label kind="assignment" x="136" y="-22">x = 0</label>
    </transition>
    <transition>
      <source ref="id0"/><target ref="id4"/>
      <label kind="guard" x="136" y="55">x &gt;= Tidle</label>
      <label kind="synchronisation" x="136" y="72">touch?</label>
      <label kind="assignment" x="136" y="89">x = 0</label>
      <nail x="204" y="51"/>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id4"/>
      <label kind="guard" x="612" y="110">x &lt; Tsw</label>
      <label kind="synchronisation" x="612" y="127">touch?</label>
      <label kind="assignment" x="612" y="144">x = 0</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id5"/>
      <label kind="guard" x="480" y="55">x &gt;= Tsw</label>
      <label kind="synchronisation" x="480" y="72">touch?</label>
      <label kind="assignment" x="480" y="89">x = 0</label>
      <nail x="476" y="51"/>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id5"/>
      <label kind="guard" x="180" y="340">x &lt; Tsw</label>
      <label kind="synchronisation" x="180" y="357">touch?</label>
      <label kind="assignment" x="180" y="374">x = 0</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id3"/>
      <label kind="guard" x="348" y="272">x &gt;= Tsw</label>
      <label kind="synchronisation" x="348" y="289">touch?</label>
      <label kind="assignment" x="348" y="306">x = 0</label>
    </transition>
    <transition>
      <source ref="id5"/><target ref="id0"/>
      <label kind="synchronisation" x="51" y="119">off!</label>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id1"/>
      <label kind="synchronisation" x="493" y="-22">dim!</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id2"/>
      <label kind="synchronisation" x="434" y="357">bright!</label>
    </transition>
  </template>
  <template>
    <name>User</name>
    <declaration>clock z;  // since the last touch</declaration>
    <location id="id6" x="0" y="0">
      <name x="-17" y="-37">Start</name>
    </location>
    <location id="id7" x="204" y="0">
      <name x="190" y="20">Once</name>
    </location>
    <location id="id8" x="544" y="0">
      <name x="566" y="-8">Twice</name>
    </location>
    <init ref="id6"/>
    <transition>
      <source ref="id6"/><target ref="id7"/>
      <label kind="synchronisation" x="76" y="-39">touch!</label>
      <label kind="assignment" x="76" y="-22">z = 0</label>
    </transition>
    <transition>
      <source ref="id7"/><target ref="id8"/>
      <label kind="guard" x="289" y="-56">z &gt;= Treact &amp;&amp; z &lt; Tpause</label>
      <label kind="synchronisation" x="289" y="-39">touch!</label>
      <label kind="assignment" x="289" y="-22">z = 0</label>
    </transition>
    <transition>
      <source ref="id7"/><target ref="id7"/>
      <label kind="guard" x="119" y="-158">z &gt;= Treact &amp;&amp; z &gt;= Tpause</label>
      <label kind="synchronisation" x="119" y="-141">touch!</label>
      <label kind="assignment" x="119" y="-124">z = 0</label>
      <nail x="170" y="-102"/><nail x="238" y="-102"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id7"/>
      <label kind="guard" x="289" y="73">z &gt;= Treact &amp;&amp; z &gt;= Tpause</label>
      <label kind="synchronisation" x="289" y="90">touch!</label>
      <label kind="assignment" x="289" y="107">z = 0</label>
      <nail x="476" y="68"/><nail x="272" y="68"/>
    </transition>
  </template>
  <template>
    <name>Eye</name>
    <location id="id9" x="0" y="0">
      <name x="-14" y="20">Open</name>
    </location>
    <init ref="id9"/>
    <transition>
      <source ref="id9"/><target ref="id9"/>
      <label kind="synchronisation" x="-136" y="-8">off?</label>
      <nail x="-102" y="25"/><nail x="-102" y="-25"/>
    </transition>
    <transition>
      <source ref="id9"/><target ref="id9"/>
      <label kind="synchronisation" x="-14" y="-124">dim?</label>
      <nail x="-25" y="-102"/><nail x="25" y="-102"/>
    </transition>
    <transition>
      <source ref="id9"/><target ref="id9"/>
      <label kind="synchronisation" x="110" y="-8">bright?</label>
      <nail x="102" y="-25"/><nail x="102" y="25"/>
    </transition>
  </template>
  <system>system User, Eye, Light;</system>
</nta>
