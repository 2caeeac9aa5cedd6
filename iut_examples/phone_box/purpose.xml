<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// The card comes back after more than one call, with at most 15 s of talk in all.
chan connected, hang_up, card_out, any;</declaration>
  <template>
    <name>Purpose</name>
    <declaration>clock talk;
int[0, 2] calls;</declaration>
    <location id="id0" x="0" y="0">
      <name x="-42" y="22">Silent</name>
      <label kind="invariant" x="-42" y="39">talk' == 0</label>
    </location>
    <location id="id1" x="476" y="0">
      <name x="498" y="-8">Talking</name>
    </location>
    <location id="id2" x="238" y="272">
      <name x="216" y="294">Accept</name>
    </location>
    <location id="id3" x="714" y="272">
      <name x="692" y="294">Reject</name>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id1"/>
      <label kind="synchronisation" x="170" y="-107">connected?</label>
      <label kind="assignment" x="170" y="-90">calls = calls + 1 &lt;? 2</label>
      <nail x="68" y="-68"/><nail x="408" y="-68"/>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id0"/>
      <label kind="guard" x="204" y="-39">talk &lt;= 15</label>
      <label kind="synchronisation" x="204" y="-22">hang_up?</label>
    </transition>
    <transition>
      <source ref="id0"/><target ref="id0"/>
      <label kind="guard" x="-238" y="-25">calls &lt; 2</label>
      <label kind="synchronisation" x="-238" y="-8">card_out?</label>
      <label kind="assignment" x="-238" y="9">calls = 0, talk = 0</label>
      <nail x="-102" y="25"/><nail x="-102" y="-25"/>
    </transition>
    <transition>
      <source ref="id0"/><target ref="id2"/>
      <label kind="guard" x="34" y="136">calls == 2</label>
      <label kind="synchronisation" x="34" y="153">card_out?</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id2"/>
      <label kind="guard" x="357" y="144">calls == 2 &amp;&amp; talk &lt;= 15</label>
      <label kind="synchronisation" x="357" y="161">card_out?</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id0"/>
      <label kind="guard" x="170" y="72">calls &lt; 2 &amp;&amp; talk &lt;= 15</label>
      <label kind="synchronisation" x="170" y="89">card_out?</label>
      <label kind="assignment" x="170" y="106">calls = 0, talk = 0</label>
      <nail x="357" y="68"/><nail x="119" y="68"/>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id3"/>
      <label kind="guard" x="612" y="110">talk &gt; 15</label>
      <label kind="synchronisation" x="612" y="127">any?</label>
    </transition>
  </template>
  <system>system Purpose;</system>
</nta>
