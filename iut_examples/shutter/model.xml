<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// The shutter of a camera. A unit is 0.1 ms.
const int Topen = 10;      // the blades open within this of a shot
const int Tslack = 1;      // and may close this much before the exposure is over
const int Shortest = 10, Longest = 20000;
typedef int[0,9] luminance;  // in stops: each is twice as bright
typedef int[0,4] aperture;   // in stops: each lets in half as much

chan configure, shoot, open, close;
luminance L;  // carried by configure
aperture A;   // likewise</declaration>
  <template>
    <name>Shutter</name>
    <declaration>clock x;
int[Shortest,Longest] chosen = Shortest;  // for the next shot
int[Shortest,Longest] E = Shortest;       // for this one

int exposure(luminance l, aperture a) {
    int stops = 8 + a - l;
    if (stops &lt;= 0) return Shortest;
    if (stops &gt;= 11) return Longest;
    return Shortest &lt;&lt; stops;
}</declaration>
    <location id="id0" x="0" y="0">
      <name x="-57" y="-8">Ready</name>
    </location>
    <location id="id1" x="272" y="0">
      <name x="188" y="14">Armed</name>
      <label kind="invariant" x="188" y="31">x &lt;= Topen</label>
    </location>
    <location id="id2" x="544" y="0">
      <name x="558" y="14">Open</name>
      <label kind="invariant" x="558" y="31">x &lt;= E</label>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id1"/>
      <label kind="synchronisation" x="76" y="-39">shoot?</label>
      <label kind="assignment" x="76" y="-22">E = chosen, x = 0</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id2"/>
      <label kind="synchronisation" x="391" y="-39">open!</label>
      <label kind="assignment" x="391" y="-22">x = 0</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id0"/>
      <label kind="guard" x="221" y="158">x &gt;= E - Tslack</label>
      <label kind="synchronisation" x="221" y="175">close!</label>
      <nail x="544" y="153"/><nail x="0" y="153"/>
    </transition>
    <transition>
      <source ref="id0"/><target ref="id0"/>
      <label kind="synchronisation" x="-80" y="-123">configure?</label>
      <label kind="assignment" x="-80" y="-106">chosen = exposure(L, A)</label>
      <nail x="-25" y="-85"/><nail x="25" y="-85"/>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id1"/>
      <label kind="synchronisation" x="192" y="-123">configure?</label>
      <label kind="assignment" x="192" y="-106">chosen = exposure(L, A)</label>
      <nail x="247" y="-85"/><nail x="297" y="-85"/>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id2"/>
      <label kind="synchronisation" x="464" y="-123">configure?</label>
      <label kind="assignment" x="464" y="-106">chosen = exposure(L, A)</label>
      <nail x="519" y="-85"/><nail x="569" y="-85"/>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id1"/>
      <label kind="synchronisation" x="251" y="89">shoot?</label>
      <nail x="297" y="85"/><nail x="247" y="85"/>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id2"/>
      <label kind="synchronisation" x="637" y="-8">shoot?</label>
      <nail x="629" y="-25"/><nail x="629" y="25"/>
    </transition>
  </template>
  <template>
    <name>AnyUser</name>
    <declaration>// Does anything at any time, during an exposure too.</declaration>
    <location id="id3" x="0" y="0">
      <name x="14" y="-31">Free</name>
    </location>
    <init ref="id3"/>
    <transition>
      <source ref="id3"/><target ref="id3"/>
      <label kind="select" x="-94" y="-140">l : luminance, a : aperture</label>
      <label kind="synchronisation" x="-94" y="-123">configure!</label>
      <label kind="assignment" x="-94" y="-106">L = l, A = a</label>
      <nail x="-25" y="-85"/><nail x="25" y="-85"/>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id3"/>
      <label kind="synchronisation" x="93" y="-8">shoot!</label>
      <nail x="85" y="-25"/><nail x="85" y="25"/>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id3"/>
      <label kind="synchronisation" x="-17" y="89">open?</label>
      <nail x="25" y="85"/><nail x="-25" y="85"/>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id3"/>
      <label kind="synchronisation" x="-135" y="-8">close?</label>
      <nail x="-85" y="25"/><nail x="-85" y="-25"/>
    </transition>
  </template>
  <template>
    <name>SlowUser</name>
    <declaration>// Waits for each picture, and takes at least a second over each move.
clock z;</declaration>
    <location id="id4" x="0" y="0">
      <name x="-57" y="-8">Ready</name>
    </location>
    <location id="id5" x="272" y="0">
      <name x="262" y="-37">Set</name>
    </location>
    <location id="id6" x="272" y="136">
      <name x="294" y="128">Shot</name>
    </location>
    <location id="id7" x="0" y="136">
      <name x="-78" y="128">Exposing</name>
    </location>
    <init ref="id4"/>
    <transition>
      <source ref="id4"/><target ref="id5"/>
      <label kind="select" x="42" y="-73">l : luminance, a : aperture</label>
      <label kind="guard" x="42" y="-56">z &gt;= 10000</label>
      <label kind="synchronisation" x="42" y="-39">configure!</label>
      <label kind="assignment" x="42" y="-22">L = l, A = a, z = 0</label>
    </transition>
    <transition>
      <source ref="id5"/><target ref="id6"/>
      <label kind="guard" x="280" y="51">z &gt;= 10000</label>
      <label kind="synchronisation" x="280" y="68">shoot!</label>
    </transition>
    <transition>
      <source ref="id6"/><target ref="id7"/>
      <label kind="synchronisation" x="119" y="141">open?</label>
    </transition>
    <transition>
      <source ref="id7"/><target ref="id4"/>
      <label kind="synchronisation" x="8" y="51">close?</label>
      <label kind="assignment" x="8" y="68">z = 0</label>
    </transition>
  </template>
  <template>
    <name>FastUser</name>
    <declaration>// Waits for each picture, and makes each move within 5 ms.
clock z;</declaration>
    <location id="id8" x="0" y="0">
      <name x="-71" y="-17">Ready</name>
      <label kind="invariant" x="-71" y="0">z &lt;= 50</label>
    </location>
    <location id="id9" x="272" y="0">
      <name x="248" y="-54">Set</name>
      <label kind="invariant" x="248" y="-37">z &lt;= 50</label>
    </location>
    <location id="id10" x="272" y="136">
      <name x="294" y="128">Shot</name>
    </location>
    <location id="id11" x="0" y="136">
      <name x="-78" y="128">Exposing</name>
    </location>
    <init ref="id8"/>
    <transition>
      <source ref="id8"/><target ref="id9"/>
      <label kind="select" x="42" y="-73">l : luminance, a : aperture</label>
      <label kind="synchronisation" x="42" y="-56">configure!</label>
      <label kind="assignment" x="42" y="-39">L = l, A = a, z = 0</label>
    </transition>
    <transition>
      <source ref="id9"/><target ref="id10"/>
      <label kind="synchronisation" x="280" y="51">shoot!</label>
    </transition>
    <transition>
      <source ref="id10"/><target ref="id11"/>
      <label kind="synchronisation" x="119" y="141">open?</label>
    </transition>
    <transition>
      <source ref="id11"/><target ref="id8"/>
      <label kind="synchronisation" x="8" y="51">close?</label>
      <label kind="assignment" x="8" y="68">z = 0</label>
    </transition>
  </template>
  <system>system AnyUser, Shutter;</system>
</nta>
