<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// A processor with two priorities. A unit is one millisecond.
const int Work = 6;  // the processor time that the low-priority job needs

chan start, interrupt, done;</declaration>
  <template>
    <name>Processor</name>
    <declaration>clock used;  // by the job: a stopwatch
clock x;     // since the interrupt</declaration>
    <location id="id0" x="0" y="0">
      <name x="-17" y="22">Idle</name>
    </location>
    <location id="id1" x="340" y="0">
      <name x="315" y="22">Running</name>
      <label kind="invariant" x="315" y="39">used &lt;= Work</label>
    </location>
    <location id="id2" x="748" y="0">
      <name x="770" y="-17">Preempted</name>
      <label kind="invariant" x="770" y="0">x &lt;= 2 &amp;&amp; used' == 0</label>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id1"/>
      <label kind="synchronisation" x="136" y="-39">start?</label>
      <label kind="assignment" x="136" y="-22">used = 0</label>
    </transition>
    <transition>
      <source ref="id0"/><target ref="id0"/>
      <label kind="synchronisation" x="-170" y="-8">interrupt?</label>
      <nail x="-102" y="25"/><nail x="-102" y="-25"/>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id0"/>
      <label kind="guard" x="119" y="-124">used &gt;= Work</label>
      <label kind="synchronisation" x="119" y="-107">done!</label>
      <nail x="289" y="-85"/><nail x="51" y="-85"/>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id2"/>
      <label kind="synchronisation" x="510" y="-39">interrupt?</label>
      <label kind="assignment" x="510" y="-22">x = 0</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id1"/>
      <label kind="guard" x="518" y="-107">x &gt;= 1</label>
      <nail x="697" y="-85"/><nail x="391" y="-85"/>
    </transition>
  </template>
  <template>
    <name>Application</name>
    <declaration>clock z;</declaration>
    <location id="id3" x="0" y="0">
      <name x="-85" y="-17">Ready</name>
      <label kind="invariant" x="-85" y="0">z &lt;= 10</label>
    </location>
    <location id="id4" x="272" y="0">
      <name x="294" y="-8">Waiting</name>
    </location>
    <init ref="id3"/>
    <transition>
      <source ref="id3"/><target ref="id4"/>
      <label kind="synchronisation" x="119" y="-22">start!</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id3"/>
      <label kind="synchronisation" x="119" y="72">done?</label>
      <label kind="assignment" x="119" y="89">z = 0</label>
      <nail x="238" y="68"/><nail x="34" y="68"/>
    </transition>
  </template>
  <template>
    <name>Device</name>
    <declaration>clock z;</declaration>
    <location id="id5" x="0" y="0">
      <name x="-22" y="20">Active</name>
    </location>
    <init ref="id5"/>
    <transition>
      <source ref="id5"/><target ref="id5"/>
      <label kind="guard" x="-25" y="-160">z &gt;= 3</label>
      <label kind="synchronisation" x="-25" y="-143">interrupt!</label>
      <label kind="assignment" x="-25" y="-126">z = 0</label>
      <nail x="-25" y="-102"/><nail x="25" y="-102"/>
    </transition>
  </template>
  <system>system Application, Device, Processor;</system>
</nta>
