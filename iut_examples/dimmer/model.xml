<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// A dimmer with one button. A unit is one millisecond.
const int Thold = 500;   // a grasp that lasts this long starts the ramp
const int Tstep = 1000;  // between two levels of the ramp
const int Treact = 20;   // the user leaves at least this between two moves
const int Top = 10;

chan grasp, release, level;
int[0,Top] n;  // carried by level

chan toggle, start, stop, step;  // hidden</declaration>
  <template>
    <name>Button</name>
    <declaration>clock x;  // since the grasp</declaration>
    <location id="id0" x="0" y="0">
      <name x="-36" y="-8">Up</name>
    </location>
    <location id="id1" x="272" y="0">
      <name x="237" y="-54">Down</name>
      <label kind="invariant" x="237" y="-37">x &lt;= Thold</label>
    </location>
    <location id="id2" x="544" y="0">
      <name x="566" y="-8">Held</name>
    </location>
    <location id="id3" x="272" y="136">
      <name x="294" y="128">Tapped</name>
      <committed/>
    </location>
    <location id="id4" x="544" y="-136">
      <name x="566" y="-144">LetGo</name>
      <committed/>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id1"/>
      <label kind="synchronisation" x="110" y="-39">grasp?</label>
      <label kind="assignment" x="110" y="-22">x = 0</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id2"/>
      <label kind="guard" x="374" y="-39">x &gt;= Thold</label>
      <label kind="synchronisation" x="374" y="-22">start!</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id3"/>
      <label kind="synchronisation" x="280" y="60">release?</label>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id0"/>
      <label kind="synchronisation" x="110" y="114">toggle!</label>
      <nail x="0" y="136"/>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id4"/>
      <label kind="synchronisation" x="552" y="-76">release?</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id0"/>
      <label kind="synchronisation" x="255" y="-158">stop!</label>
      <nail x="0" y="-136"/>
    </transition>
  </template>
  <template>
    <name>Ramp</name>
    <declaration>clock y;  // since the last step</declaration>
    <location id="id5" x="0" y="0">
      <name x="-50" y="-8">Idle</name>
    </location>
    <location id="id6" x="272" y="0">
      <name x="237" y="20">Running</name>
      <label kind="invariant" x="237" y="37">y &lt;= Tstep</label>
    </location>
    <init ref="id5"/>
    <transition>
      <source ref="id5"/><target ref="id6"/>
      <label kind="synchronisation" x="119" y="5">start?</label>
      <label kind="assignment" x="119" y="22">y = 0</label>
    </transition>
    <transition>
      <source ref="id6"/><target ref="id5"/>
      <label kind="synchronisation" x="119" y="-90">stop?</label>
      <nail x="204" y="-68"/><nail x="68" y="-68"/>
    </transition>
    <transition>
      <source ref="id6"/><target ref="id6"/>
      <label kind="guard" x="365" y="-25">y &gt;= Tstep</label>
      <label kind="synchronisation" x="365" y="-8">step!</label>
      <label kind="assignment" x="365" y="9">y = 0</label>
      <nail x="357" y="-25"/><nail x="357" y="25"/>
    </transition>
  </template>
  <template>
    <name>Lamp</name>
    <declaration>int[1,Top] remembered = Top;
bool rising = true;

void flip() {
    if (n &gt; 0) {
        remembered = n;
        n = 0;
    } else {
        n = remembered;
    }
}

void move() {
    if (n == 0) rising = true;
    if (n == Top) rising = false;
    n += rising ? 1 : -1;
}</declaration>
    <location id="id7" x="0" y="0">
      <name x="-64" y="-8">Steady</name>
    </location>
    <location id="id8" x="272" y="0">
      <name x="294" y="-8">Changed</name>
      <committed/>
    </location>
    <init ref="id7"/>
    <transition>
      <source ref="id7"/><target ref="id8"/>
      <label kind="synchronisation" x="110" y="-107">toggle?</label>
      <label kind="assignment" x="110" y="-90">flip()</label>
      <nail x="68" y="-68"/><nail x="204" y="-68"/>
    </transition>
    <transition>
      <source ref="id7"/><target ref="id8"/>
      <label kind="synchronisation" x="114" y="73">step?</label>
      <label kind="assignment" x="114" y="90">move()</label>
      <nail x="68" y="68"/><nail x="204" y="68"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id7"/>
      <label kind="synchronisation" x="119" y="-22">level!</label>
    </transition>
  </template>
  <template>
    <name>User</name>
    <declaration>clock z;  // since the last move</declaration>
    <location id="id9" x="0" y="0">
      <name x="-50" y="-8">Away</name>
    </location>
    <location id="id10" x="272" y="0">
      <name x="294" y="-8">Holding</name>
    </location>
    <init ref="id9"/>
    <transition>
      <source ref="id9"/><target ref="id10"/>
      <label kind="guard" x="102" y="-107">z &gt;= Treact</label>
      <label kind="synchronisation" x="102" y="-90">grasp!</label>
      <label kind="assignment" x="102" y="-73">z = 0</label>
      <nail x="68" y="-51"/><nail x="204" y="-51"/>
    </transition>
    <transition>
      <source ref="id10"/><target ref="id9"/>
      <label kind="guard" x="102" y="56">z &gt;= Treact</label>
      <label kind="synchronisation" x="102" y="73">release!</label>
      <label kind="assignment" x="102" y="90">z = 0</label>
      <nail x="204" y="51"/><nail x="68" y="51"/>
    </transition>
  </template>
  <template>
    <name>Eye</name>
    <location id="id11" x="0" y="0">
      <name x="-50" y="-8">Open</name>
    </location>
    <init ref="id11"/>
    <transition>
      <source ref="id11"/><target ref="id11"/>
      <label kind="synchronisation" x="93" y="-8">level?</label>
      <nail x="85" y="-25"/><nail x="85" y="25"/>
    </transition>
  </template>
  <system>system User, Eye, Button, Ramp, Lamp;</system>
</nta>
