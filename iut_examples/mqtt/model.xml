<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// Keep-alive and wills, as MQTT 5 asks them of a broker. A unit is one second.
const int Slack = 2;  // how late the broker may be

// What the clients choose from when they connect. A keep-alive of 0 is none.
const int KeepAlive = 10;
const int ShortDelay = 9;
const int LongDelay = 10;
const int ShortExpiry = 0;
const int LongExpiry = 60;

typedef int[0, 1] id_t;

chan connect[id_t], ping[id_t], drop[id_t];
chan accepted[id_t], pong[id_t], closed[id_t], will[id_t];
int keep_alive, will_delay, expiry;  // carried by connect

chan ended[id_t];  // from a connection to its will
int[0, 3600] will_after[id_t];

bool will_is_owed[id_t];  // as the clients know it</declaration>
  <template>
    <name>Connection</name>
    <parameter>const id_t id</parameter>
    <declaration>clock x;  // since the last packet from the client
int[0, 3600] limit;</declaration>
    <location id="id0" x="0" y="0">
      <name x="-60" y="-8">None</name>
    </location>
    <location id="id1" x="442" y="0">
      <name x="467" y="-25">Accepting</name>
      <label kind="invariant" x="467" y="-8">x &lt;= Slack</label>
    </location>
    <location id="id2" x="442" y="272">
      <name x="434" y="297">Open</name>
      <label kind="invariant" x="434" y="314">limit == 0 || x &lt;= limit + Slack</label>
    </location>
    <location id="id3" x="782" y="272">
      <name x="807" y="255">Pinged</name>
      <label kind="invariant" x="807" y="272">x &lt;= Slack</label>
    </location>
    <location id="id4" x="0" y="272">
      <name x="-85" y="255">Closing</name>
      <label kind="invariant" x="-85" y="272">x &lt;= 0</label>
    </location>
    <location id="id5" x="170" y="119">
      <name x="145" y="139">Dropped</name>
      <urgent/>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id1"/>
      <label kind="synchronisation" x="102" y="-73">connect[id]?</label>
      <label kind="assignment" x="102" y="-56">x = 0, limit = keep_alive * 3 / 2,
will_after[id] = will_delay &lt;? expiry</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id2"/>
      <label kind="synchronisation" x="450" y="119">accepted[id]!</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id3"/>
      <label kind="synchronisation" x="578" y="187">ping[id]?</label>
      <label kind="assignment" x="578" y="204">x = 0</label>
      <nail x="510" y="225"/><nail x="714" y="225"/>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id2"/>
      <label kind="synchronisation" x="578" y="250">pong[id]!</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id5"/>
      <label kind="synchronisation" x="306" y="170">drop[id]?</label>
    </transition>
    <transition>
      <source ref="id5"/><target ref="id0"/>
      <label kind="synchronisation" x="93" y="42">ended[id]!</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id4"/>
      <label kind="guard" x="119" y="281">limit &gt; 0 &amp;&amp; x &gt;= limit</label>
      <label kind="synchronisation" x="119" y="298">ended[id]!</label>
      <label kind="assignment" x="119" y="315">x = 0</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id0"/>
      <label kind="synchronisation" x="-76" y="127">closed[id]!</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id0"/>
      <label kind="synchronisation" x="-221" y="127">drop[id]?</label>
      <nail x="-153" y="204"/><nail x="-153" y="68"/>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id4"/>
      <label kind="synchronisation" x="-25" y="378">ping[id]?</label>
      <nail x="-25" y="374"/><nail x="25" y="374"/>
    </transition>
  </template>
  <template>
    <name>Will</name>
    <parameter>const id_t id</parameter>
    <declaration>clock y;  // since the connection ended</declaration>
    <location id="id6" x="0" y="0">
      <name x="-55" y="-8">Held</name>
    </location>
    <location id="id7" x="340" y="0">
      <name x="365" y="-17">Delayed</name>
      <label kind="invariant" x="365" y="0">y &lt;= will_after[id] + Slack</label>
    </location>
    <init ref="id6"/>
    <transition>
      <source ref="id6"/><target ref="id7"/>
      <label kind="synchronisation" x="136" y="-39">ended[id]?</label>
      <label kind="assignment" x="136" y="-22">y = 0</label>
    </transition>
    <transition>
      <source ref="id7"/><target ref="id6"/>
      <label kind="guard" x="102" y="76">y &gt;= will_after[id]</label>
      <label kind="synchronisation" x="102" y="93">will[id]!</label>
      <nail x="289" y="68"/><nail x="51" y="68"/>
    </transition>
  </template>
  <template>
    <name>Client</name>
    <parameter>const id_t id</parameter>
    <declaration>clock z;  // since it last spoke</declaration>
    <location id="id8" x="0" y="0">
      <name x="-68" y="-8">Offline</name>
    </location>
    <location id="id9" x="476" y="0">
      <name x="501" y="-8">Asking</name>
    </location>
    <location id="id10" x="476" y="272">
      <name x="501" y="255">Online</name>
      <label kind="invariant" x="501" y="272">z &lt;= 40</label>
    </location>
    <init ref="id8"/>
    <transition>
      <source ref="id8"/><target ref="id9"/>
      <label kind="select" x="85" y="-160">k : int[0, 1], d : int[0, 1], e : int[0, 1]</label>
      <label kind="guard" x="85" y="-143">!will_is_owed[id]</label>
      <label kind="synchronisation" x="85" y="-126">connect[id]!</label>
      <label kind="assignment" x="85" y="-109">keep_alive = k ? KeepAlive : 0,
will_delay = d ? LongDelay : ShortDelay,
expiry = e ? LongExpiry : ShortExpiry,
will_is_owed[id] = true</label>
    </transition>
    <transition>
      <source ref="id9"/><target ref="id10"/>
      <label kind="synchronisation" x="382" y="110">accepted[id]?</label>
      <label kind="assignment" x="382" y="127">z = 0</label>
    </transition>
    <transition>
      <source ref="id9"/><target ref="id10"/>
      <label kind="synchronisation" x="586" y="110">pong[id]?</label>
      <label kind="assignment" x="586" y="127">z = 0</label>
      <nail x="578" y="68"/><nail x="578" y="204"/>
    </transition>
    <transition>
      <source ref="id10"/><target ref="id9"/>
      <label kind="synchronisation" x="705" y="119">ping[id]!</label>
      <nail x="697" y="238"/><nail x="697" y="34"/>
    </transition>
    <transition>
      <source ref="id10"/><target ref="id8"/>
      <label kind="synchronisation" x="187" y="144">drop[id]!</label>
    </transition>
    <transition>
      <source ref="id10"/><target ref="id8"/>
      <label kind="synchronisation" x="204" y="281">closed[id]?</label>
      <nail x="0" y="272"/>
    </transition>
    <transition>
      <source ref="id9"/><target ref="id8"/>
      <label kind="synchronisation" x="204" y="55">closed[id]?</label>
      <nail x="374" y="51"/><nail x="170" y="51"/>
    </transition>
  </template>
  <template>
    <name>Subscriber</name>
    <location id="id11" x="0" y="0">
      <name x="-38" y="20">Subscribed</name>
    </location>
    <init ref="id11"/>
    <transition>
      <source ref="id11"/><target ref="id11"/>
      <label kind="select" x="-60" y="-160">id : id_t</label>
      <label kind="synchronisation" x="-60" y="-143">will[id]?</label>
      <label kind="assignment" x="-60" y="-126">will_is_owed[id] = false</label>
      <nail x="-25" y="-102"/><nail x="25" y="-102"/>
    </transition>
  </template>
  <system>system Client, Subscriber, Connection, Will;</system>
</nta>
