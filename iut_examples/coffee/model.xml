<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// A coffee machine with a free choice of strength and of timing. A unit is one second.
chan coin, request, weak, strong;</declaration>
  <template>
    <name>Machine</name>
    <declaration>clock x;  // since the last input</declaration>
    <location id="id0" x="0" y="0">
      <name x="-50" y="-8">Idle</name>
    </location>
    <location id="id1" x="238" y="0">
      <name x="260" y="-8">Paid</name>
    </location>
    <location id="id2" x="238" y="-170">
      <name x="260" y="-187">Weak</name>
      <label kind="invariant" x="260" y="-170">x &lt;= 30</label>
    </location>
    <location id="id3" x="238" y="170">
      <name x="260" y="153">Strong</name>
      <label kind="invariant" x="260" y="170">x &lt;= 50</label>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id1"/>
      <label kind="synchronisation" x="102" y="-39">coin?</label>
      <label kind="assignment" x="102" y="-22">x = 0</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id2"/>
      <label kind="guard" x="246" y="-110">x &lt;= 50</label>
      <label kind="synchronisation" x="246" y="-93">request?</label>
      <label kind="assignment" x="246" y="-76">x = 0</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id3"/>
      <label kind="guard" x="246" y="60">x &gt;= 30</label>
      <label kind="synchronisation" x="246" y="77">request?</label>
      <label kind="assignment" x="246" y="94">x = 0</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id0"/>
      <label kind="guard" x="93" y="-209">x &gt;= 10</label>
      <label kind="synchronisation" x="93" y="-192">weak!</label>
      <nail x="0" y="-170"/>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id0"/>
      <label kind="guard" x="93" y="175">x &gt;= 30</label>
      <label kind="synchronisation" x="93" y="192">strong!</label>
      <nail x="0" y="170"/>
    </transition>
  </template>
  <template>
    <name>Customer</name>
    <location id="id4" x="0" y="0">
      <name x="-71" y="-8">Thirsty</name>
    </location>
    <location id="id5" x="170" y="0">
      <name x="156" y="-37">Paid</name>
    </location>
    <location id="id6" x="340" y="0">
      <name x="362" y="-8">Waiting</name>
    </location>
    <init ref="id4"/>
    <transition>
      <source ref="id4"/><target ref="id5"/>
      <label kind="synchronisation" x="68" y="-22">coin!</label>
    </transition>
    <transition>
      <source ref="id5"/><target ref="id6"/>
      <label kind="synchronisation" x="230" y="-22">request!</label>
    </transition>
    <transition>
      <source ref="id6"/><target ref="id4"/>
      <label kind="synchronisation" x="153" y="-107">weak?</label>
      <nail x="340" y="-85"/><nail x="0" y="-85"/>
    </transition>
    <transition>
      <source ref="id6"/><target ref="id4"/>
      <label kind="synchronisation" x="148" y="73">strong?</label>
      <nail x="340" y="68"/><nail x="0" y="68"/>
    </transition>
  </template>
  <system>system Customer, Machine;</system>
</nta>
