<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// A phone box that takes cards. A unit is one second.
const int Tcode = 5;   // the time that a caller has, in all, to give the right code
const int Ttalk = 15;  // and the time that a card may talk, over all its calls

chan card_in, code, dial, hang_up, eject;
chan accepted, right, wrong, connected, card_out;
int[0, 2] digit;  // carried by code; 2 is the right one</declaration>
  <template>
    <name>Box</name>
    <declaration>clock x;
clock asked, talked;  // stopwatches
bool is_right;</declaration>
    <location id="id0" x="0" y="0">
      <name x="-64" y="-8">Empty</name>
    </location>
    <location id="id1" x="272" y="0">
      <name x="247" y="-56">Reading</name>
      <label kind="invariant" x="247" y="-39">x &lt;= 1</label>
    </location>
    <location id="id2" x="544" y="0">
      <name x="566" y="-34">Asking</name>
      <label kind="invariant" x="566" y="-17">asked &lt;= Tcode</label>
    </location>
    <location id="id3" x="544" y="238">
      <name x="654" y="230">Checking</name>
      <label kind="invariant" x="654" y="247">x &lt;= 1 &amp;&amp; asked' == 0</label>
    </location>
    <location id="id4" x="544" y="476">
      <name x="566" y="459">Ready</name>
      <label kind="invariant" x="566" y="476">talked' == 0</label>
    </location>
    <location id="id5" x="544" y="714">
      <name x="566" y="706">Dialling</name>
      <label kind="invariant" x="566" y="723">x &lt;= 3 &amp;&amp; talked' == 0</label>
    </location>
    <location id="id6" x="0" y="714">
      <name x="-60" y="736">Talking</name>
      <label kind="invariant" x="-60" y="753">talked &lt;= Ttalk</label>
    </location>
    <location id="id7" x="238" y="476">
      <name x="208" y="498">Ejecting</name>
      <label kind="invariant" x="208" y="515">x &lt;= 1</label>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id1"/>
      <label kind="synchronisation" x="102" y="-39">card_in?</label>
      <label kind="assignment" x="102" y="-22">x = 0</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id2"/>
      <label kind="synchronisation" x="374" y="-39">accepted!</label>
      <label kind="assignment" x="374" y="-22">asked = 0</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id0"/>
      <label kind="guard" x="221" y="-141">asked &gt;= Tcode</label>
      <label kind="synchronisation" x="221" y="-124">card_out!</label>
      <nail x="544" y="-102"/><nail x="0" y="-102"/>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id3"/>
      <label kind="synchronisation" x="374" y="102">code?</label>
      <label kind="assignment" x="374" y="119">x = 0,
is_right = digit == 2</label>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id2"/>
      <label kind="guard" x="654" y="102">!is_right</label>
      <label kind="synchronisation" x="654" y="119">wrong!</label>
      <nail x="646" y="204"/><nail x="646" y="34"/>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id4"/>
      <label kind="guard" x="552" y="331">is_right</label>
      <label kind="synchronisation" x="552" y="348">right!</label>
      <label kind="assignment" x="552" y="365">talked = 0</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id5"/>
      <label kind="synchronisation" x="552" y="578">dial?</label>
      <label kind="assignment" x="552" y="595">x = 0</label>
    </transition>
    <transition>
      <source ref="id5"/><target ref="id6"/>
      <label kind="guard" x="238" y="722">x &gt;= 1</label>
      <label kind="synchronisation" x="238" y="739">connected!</label>
    </transition>
    <transition>
      <source ref="id6"/><target ref="id4"/>
      <label kind="synchronisation" x="272" y="603">hang_up?</label>
    </transition>
    <transition>
      <source ref="id6"/><target ref="id0"/>
      <label kind="guard" x="-119" y="340">talked &gt;= Ttalk</label>
      <label kind="synchronisation" x="-119" y="357">card_out!</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id7"/>
      <label kind="synchronisation" x="365" y="437">eject?</label>
      <label kind="assignment" x="365" y="454">x = 0</label>
    </transition>
    <transition>
      <source ref="id7"/><target ref="id0"/>
      <label kind="synchronisation" x="136" y="229">card_out!</label>
    </transition>
  </template>
  <template>
    <name>Caller</name>
    <declaration>clock z;  // since the last move</declaration>
    <location id="id8" x="0" y="0">
      <name x="30" y="-8">Here</name>
    </location>
    <init ref="id8"/>
    <transition>
      <source ref="id8"/><target ref="id8"/>
      <label kind="guard" x="-260" y="-230">z &gt;= 1</label>
      <label kind="synchronisation" x="-260" y="-213">card_in!</label>
      <label kind="assignment" x="-260" y="-196">z = 0</label>
      <nail x="-250" y="-170"/><nail x="-200" y="-170"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id8"/>
      <label kind="select" x="-130" y="-230">d : int[0, 2]</label>
      <label kind="guard" x="-130" y="-213">z &gt;= 1</label>
      <label kind="synchronisation" x="-130" y="-196">code!</label>
      <label kind="assignment" x="-130" y="-179">z = 0, digit = d</label>
      <nail x="-120" y="-170"/><nail x="-70" y="-170"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id8"/>
      <label kind="guard" x="0" y="-230">z &gt;= 1</label>
      <label kind="synchronisation" x="0" y="-213">dial!</label>
      <label kind="assignment" x="0" y="-196">z = 0</label>
      <nail x="10" y="-170"/><nail x="60" y="-170"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id8"/>
      <label kind="guard" x="130" y="-230">z &gt;= 1</label>
      <label kind="synchronisation" x="130" y="-213">hang_up!</label>
      <label kind="assignment" x="130" y="-196">z = 0</label>
      <nail x="140" y="-170"/><nail x="190" y="-170"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id8"/>
      <label kind="guard" x="260" y="-230">z &gt;= 1</label>
      <label kind="synchronisation" x="260" y="-213">eject!</label>
      <label kind="assignment" x="260" y="-196">z = 0</label>
      <nail x="270" y="-170"/><nail x="320" y="-170"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id8"/>
      <label kind="synchronisation" x="-260" y="178">accepted?</label>
      <nail x="-250" y="170"/><nail x="-200" y="170"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id8"/>
      <label kind="synchronisation" x="-130" y="178">right?</label>
      <nail x="-120" y="170"/><nail x="-70" y="170"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id8"/>
      <label kind="synchronisation" x="0" y="178">wrong?</label>
      <nail x="10" y="170"/><nail x="60" y="170"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id8"/>
      <label kind="synchronisation" x="130" y="178">connected?</label>
      <nail x="140" y="170"/><nail x="190" y="170"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id8"/>
      <label kind="synchronisation" x="260" y="178">card_out?</label>
      <nail x="270" y="170"/><nail x="320" y="170"/>
    </transition>
  </template>
  <system>system Caller, Box;</system>
</nta>
