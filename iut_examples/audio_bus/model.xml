<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// What the users of an audio bus see. A unit is a quarter of a bit slot, 222 us. The bounds allow
// for clocks that are 5 % off.
const int EarliestHeard = 35;  // the receiver has a message between these two times
const int LatestHeard = 44;
const int EarliestSent = 45;   // and its sender is done between these two
const int LatestSent = 51;

typedef int[0, 1] id_t;
typedef int[0, 255] byte_t;

chan send[id_t], sent[id_t], yielded[id_t], received;
byte_t request, data;

bool sending[id_t], heard[id_t];
byte_t message[id_t];</declaration>
  <template>
    <name>Sender</name>
    <parameter>const id_t id</parameter>
    <declaration>clock x;  // since the request
const id_t other = 1 - id;</declaration>
    <location id="id0" x="0" y="0">
      <name x="-51" y="-8">Idle</name>
    </location>
    <location id="id1" x="476" y="0">
      <name x="501" y="-17">OnBus</name>
      <label kind="invariant" x="501" y="0">x &lt;= LatestHeard</label>
    </location>
    <location id="id2" x="476" y="272">
      <name x="501" y="255">Heard</name>
      <label kind="invariant" x="501" y="272">x &lt;= LatestSent</label>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id1"/>
      <label kind="synchronisation" x="119" y="-56">send[id]?</label>
      <label kind="assignment" x="119" y="-39">x = 0, message[id] = request,
sending[id] = true</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id0"/>
      <label kind="guard" x="170" y="-178">sending[other]</label>
      <label kind="synchronisation" x="170" y="-161">yielded[id]!</label>
      <label kind="assignment" x="170" y="-144">sending[id] = false</label>
      <nail x="425" y="-119"/><nail x="51" y="-119"/>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id2"/>
      <label kind="guard" x="306" y="85">x &gt;= EarliestHeard</label>
      <label kind="synchronisation" x="306" y="102">received!</label>
      <label kind="assignment" x="306" y="119">data = message[id],
heard[id] = true</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id2"/>
      <label kind="guard" x="672" y="110">x &gt;= EarliestHeard &amp;&amp; heard[other] &amp;&amp;
message[id] == message[other]</label>
      <nail x="663" y="68"/><nail x="663" y="204"/>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id0"/>
      <label kind="guard" x="102" y="281">x &gt;= EarliestSent</label>
      <label kind="synchronisation" x="102" y="298">sent[id]!</label>
      <label kind="assignment" x="102" y="315">sending[id] = false, heard[id] = false</label>
      <nail x="0" y="272"/>
    </transition>
  </template>
  <template>
    <name>User</name>
    <parameter>const id_t id</parameter>
    <declaration>clock z;  // since the last answer</declaration>
    <location id="id3" x="0" y="0">
      <name x="-85" y="-17">Ready</name>
      <label kind="invariant" x="-85" y="0">z &lt;= 100</label>
    </location>
    <location id="id4" x="340" y="0">
      <name x="362" y="-8">Waiting</name>
    </location>
    <init ref="id3"/>
    <transition>
      <source ref="id3"/><target ref="id4"/>
      <label kind="select" x="119" y="-56">byte : byte_t</label>
      <label kind="synchronisation" x="119" y="-39">send[id]!</label>
      <label kind="assignment" x="119" y="-22">request = byte</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id3"/>
      <label kind="synchronisation" x="136" y="72">sent[id]?</label>
      <label kind="assignment" x="136" y="89">z = 0</label>
      <nail x="289" y="68"/><nail x="51" y="68"/>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id3"/>
      <label kind="synchronisation" x="136" y="140">yielded[id]?</label>
      <label kind="assignment" x="136" y="157">z = 0</label>
      <nail x="340" y="136"/><nail x="0" y="136"/>
    </transition>
  </template>
  <template>
    <name>Listener</name>
    <location id="id5" x="0" y="0">
      <name x="-30" y="20">Listening</name>
    </location>
    <init ref="id5"/>
    <transition>
      <source ref="id5"/><target ref="id5"/>
      <label kind="synchronisation" x="-30" y="-124">received?</label>
      <nail x="-25" y="-102"/><nail x="25" y="-102"/>
    </transition>
  </template>
  <system>system User, Listener, Sender;</system>
</nta>
