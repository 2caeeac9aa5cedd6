<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
  <declaration>// The controller of a cold room. A unit is one second, and temperatures are in degrees Celsius.
const int r = 10;             // the controller reacts within this
const int Trest = 300;        // the compressor stays off for at least this long
const int Talarm = 1800;      // the room may be hot for this long
const int Tperiod = 21600;    // from the start of one defrost to the next
const int Tdefrost = 1200;
const int Low = 2, High = 6, Hot = 12;
const int Coldest = 0, Warmest = 15, Initial = 4;
typedef int[Coldest,Warmest] degrees;

chan temp, on, off, alarm, defrost, resume;
degrees T = Initial;  // carried by temp

// Hidden in the controller.
broadcast chan changed;
degrees reading = Initial;
bool defrosting;

bool must_run() { return reading &gt;= High &amp;&amp; !defrosting; }
bool must_stop() { return reading &lt;= Low || defrosting; }</declaration>
  <template>
    <name>Sensor</name>
    <location id="id0" x="0" y="0">
      <name x="-50" y="-8">Idle</name>
    </location>
    <location id="id1" x="272" y="0">
      <name x="294" y="-8">Read</name>
      <committed/>
    </location>
    <init ref="id0"/>
    <transition>
      <source ref="id0"/><target ref="id1"/>
      <label kind="synchronisation" x="102" y="-39">temp?</label>
      <label kind="assignment" x="102" y="-22">reading = T</label>
    </transition>
    <transition>
      <source ref="id1"/><target ref="id0"/>
      <label kind="synchronisation" x="106" y="73">changed!</label>
      <nail x="204" y="68"/><nail x="68" y="68"/>
    </transition>
  </template>
  <template>
    <name>Compressor</name>
    <declaration>clock x;</declaration>
    <location id="id2" x="0" y="0">
      <name x="-43" y="-8">Off</name>
    </location>
    <location id="id3" x="340" y="-204">
      <name x="312" y="-258">Starting</name>
      <label kind="invariant" x="312" y="-241">x &lt;= r</label>
    </location>
    <location id="id4" x="680" y="0">
      <name x="702" y="-8">On</name>
    </location>
    <location id="id5" x="680" y="272">
      <name x="652" y="292">Stopping</name>
      <label kind="invariant" x="652" y="309">x &lt;= r</label>
    </location>
    <location id="id6" x="340" y="272">
      <name x="305" y="292">Resting</name>
      <label kind="invariant" x="305" y="309">x &lt;= Trest</label>
    </location>
    <init ref="id2"/>
    <transition>
      <source ref="id2"/><target ref="id3"/>
      <label kind="guard" x="119" y="-260">must_run()</label>
      <label kind="synchronisation" x="119" y="-243">changed?</label>
      <label kind="assignment" x="119" y="-226">x = 0</label>
      <nail x="0" y="-204"/>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id2"/>
      <label kind="guard" x="93" y="-141">!must_run()</label>
      <label kind="synchronisation" x="93" y="-124">changed?</label>
    </transition>
    <transition>
      <source ref="id3"/><target ref="id4"/>
      <label kind="synchronisation" x="518" y="-122">on!</label>
    </transition>
    <transition>
      <source ref="id2"/><target ref="id4"/>
      <label kind="guard" x="425" y="-39">!must_stop()</label>
      <label kind="synchronisation" x="425" y="-22">on!</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id5"/>
      <label kind="guard" x="595" y="136">must_stop()</label>
      <label kind="synchronisation" x="595" y="153">changed?</label>
      <label kind="assignment" x="595" y="170">x = 0</label>
    </transition>
    <transition>
      <source ref="id5"/><target ref="id4"/>
      <label kind="guard" x="756" y="119">!must_stop()</label>
      <label kind="synchronisation" x="756" y="136">changed?</label>
      <nail x="748" y="204"/><nail x="748" y="68"/>
    </transition>
    <transition>
      <source ref="id5"/><target ref="id6"/>
      <label kind="synchronisation" x="493" y="277">off!</label>
      <label kind="assignment" x="493" y="294">x = 0</label>
    </transition>
    <transition>
      <source ref="id4"/><target ref="id6"/>
      <label kind="guard" x="476" y="60">!must_run()</label>
      <label kind="synchronisation" x="476" y="77">off!</label>
      <label kind="assignment" x="476" y="94">x = 0</label>
    </transition>
    <transition>
      <source ref="id6"/><target ref="id2"/>
      <label kind="guard" x="76" y="277">x &gt;= Trest &amp;&amp; !must_run()</label>
      <nail x="0" y="272"/>
    </transition>
    <transition>
      <source ref="id6"/><target ref="id3"/>
      <label kind="guard" x="162" y="102">x &gt;= Trest &amp;&amp; must_run()</label>
      <label kind="assignment" x="162" y="119">x = 0</label>
    </transition>
  </template>
  <template>
    <name>Alarm</name>
    <declaration>clock x;  // since the room became hot</declaration>
    <location id="id7" x="0" y="0">
      <name x="-64" y="-8">Normal</name>
    </location>
    <location id="id8" x="306" y="0">
      <name x="254" y="20">Warned</name>
      <label kind="invariant" x="254" y="37">x &lt;= Talarm + r</label>
    </location>
    <location id="id9" x="612" y="0">
      <name x="634" y="-8">Raised</name>
    </location>
    <init ref="id7"/>
    <transition>
      <source ref="id7"/><target ref="id8"/>
      <label kind="guard" x="102" y="-56">reading &gt;= Hot</label>
      <label kind="synchronisation" x="102" y="-39">changed?</label>
      <label kind="assignment" x="102" y="-22">x = 0</label>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id7"/>
      <label kind="guard" x="85" y="73">reading &lt; Hot</label>
      <label kind="synchronisation" x="85" y="90">changed?</label>
      <nail x="170" y="68"/><nail x="68" y="68"/>
    </transition>
    <transition>
      <source ref="id8"/><target ref="id9"/>
      <label kind="guard" x="425" y="-39">x &gt;= Talarm</label>
      <label kind="synchronisation" x="425" y="-22">alarm!</label>
    </transition>
    <transition>
      <source ref="id9"/><target ref="id7"/>
      <label kind="guard" x="263" y="-141">reading &lt; Hot</label>
      <label kind="synchronisation" x="263" y="-124">changed?</label>
      <nail x="612" y="-102"/><nail x="0" y="-102"/>
    </transition>
  </template>
  <template>
    <name>Defroster</name>
    <declaration>clock x;  // since the last defrost began</declaration>
    <location id="id10" x="0" y="0">
      <name x="-106" y="-17">Waiting</name>
      <label kind="invariant" x="-106" y="0">x &lt;= Tperiod</label>
    </location>
    <location id="id11" x="306" y="0">
      <name x="328" y="-8">Begun</name>
      <committed/>
    </location>
    <location id="id12" x="306" y="136">
      <name x="328" y="119">Heating</name>
      <label kind="invariant" x="328" y="136">x &lt;= Tdefrost</label>
    </location>
    <location id="id13" x="0" y="136">
      <name x="-57" y="128">Ended</name>
      <committed/>
    </location>
    <init ref="id10"/>
    <transition>
      <source ref="id10"/><target ref="id11"/>
      <label kind="guard" x="76" y="-56">x &gt;= Tperiod</label>
      <label kind="synchronisation" x="76" y="-39">defrost!</label>
      <label kind="assignment" x="76" y="-22">x = 0, defrosting = true</label>
    </transition>
    <transition>
      <source ref="id11"/><target ref="id12"/>
      <label kind="synchronisation" x="314" y="60">changed!</label>
    </transition>
    <transition>
      <source ref="id12"/><target ref="id13"/>
      <label kind="guard" x="93" y="141">x &gt;= Tdefrost</label>
      <label kind="synchronisation" x="93" y="158">resume!</label>
      <label kind="assignment" x="93" y="175">defrosting = false</label>
    </transition>
    <transition>
      <source ref="id13"/><target ref="id10"/>
      <label kind="synchronisation" x="8" y="60">changed!</label>
    </transition>
  </template>
  <template>
    <name>AnyRoom</name>
    <declaration>// Any temperature at any time.</declaration>
    <location id="id14" x="0" y="0">
      <name x="-71" y="-8">Warming</name>
    </location>
    <location id="id15" x="408" y="0">
      <name x="430" y="-8">Cooling</name>
    </location>
    <init ref="id14"/>
    <transition>
      <source ref="id14"/><target ref="id15"/>
      <label kind="synchronisation" x="192" y="-22">on?</label>
    </transition>
    <transition>
      <source ref="id15"/><target ref="id14"/>
      <label kind="synchronisation" x="190" y="73">off?</label>
      <nail x="340" y="68"/><nail x="68" y="68"/>
    </transition>
    <transition>
      <source ref="id14"/><target ref="id14"/>
      <label kind="select" x="-38" y="-140">t : degrees</label>
      <label kind="synchronisation" x="-38" y="-123">temp!</label>
      <label kind="assignment" x="-38" y="-106">T = t</label>
      <nail x="-25" y="-85"/><nail x="25" y="-85"/>
    </transition>
    <transition>
      <source ref="id15"/><target ref="id15"/>
      <label kind="select" x="370" y="-140">t : degrees</label>
      <label kind="synchronisation" x="370" y="-123">temp!</label>
      <label kind="assignment" x="370" y="-106">T = t</label>
      <nail x="383" y="-85"/><nail x="433" y="-85"/>
    </transition>
  </template>
  <template>
    <name>DriftingRoom</name>
    <declaration>// Moves by a degree at most, every one to five minutes, the way that the compressor drives it.
clock z;
degrees now = Initial;

void drift(int by) {
    if (now + by &gt;= Coldest &amp;&amp; now + by &lt;= Warmest) now += by;
    T = now;
}</declaration>
    <location id="id16" x="0" y="0">
      <name x="-78" y="-17">Warming</name>
      <label kind="invariant" x="-78" y="0">z &lt;= 300</label>
    </location>
    <location id="id17" x="408" y="0">
      <name x="430" y="-17">Cooling</name>
      <label kind="invariant" x="430" y="0">z &lt;= 300</label>
    </location>
    <init ref="id16"/>
    <transition>
      <source ref="id16"/><target ref="id17"/>
      <label kind="synchronisation" x="192" y="-22">on?</label>
    </transition>
    <transition>
      <source ref="id17"/><target ref="id16"/>
      <label kind="synchronisation" x="190" y="73">off?</label>
      <nail x="340" y="68"/><nail x="68" y="68"/>
    </transition>
    <transition>
      <source ref="id16"/><target ref="id16"/>
      <label kind="select" x="-56" y="-157">by : int[0,1]</label>
      <label kind="guard" x="-56" y="-140">z &gt;= 60</label>
      <label kind="synchronisation" x="-56" y="-123">temp!</label>
      <label kind="assignment" x="-56" y="-106">drift(by), z = 0</label>
      <nail x="-25" y="-85"/><nail x="25" y="-85"/>
    </transition>
    <transition>
      <source ref="id17"/><target ref="id17"/>
      <label kind="select" x="352" y="-157">by : int[-1,0]</label>
      <label kind="guard" x="352" y="-140">z &gt;= 60</label>
      <label kind="synchronisation" x="352" y="-123">temp!</label>
      <label kind="assignment" x="352" y="-106">drift(by), z = 0</label>
      <nail x="383" y="-85"/><nail x="433" y="-85"/>
    </transition>
  </template>
  <template>
    <name>ClosedRoom</name>
    <declaration>// As AnyRoom, but never warmer while the compressor runs.
degrees now = Initial;</declaration>
    <location id="id18" x="0" y="0">
      <name x="-71" y="-8">Warming</name>
    </location>
    <location id="id19" x="408" y="0">
      <name x="430" y="-8">Cooling</name>
    </location>
    <init ref="id18"/>
    <transition>
      <source ref="id18"/><target ref="id19"/>
      <label kind="synchronisation" x="192" y="-22">on?</label>
    </transition>
    <transition>
      <source ref="id19"/><target ref="id18"/>
      <label kind="synchronisation" x="190" y="73">off?</label>
      <nail x="340" y="68"/><nail x="68" y="68"/>
    </transition>
    <transition>
      <source ref="id18"/><target ref="id18"/>
      <label kind="select" x="-49" y="-140">t : degrees</label>
      <label kind="synchronisation" x="-49" y="-123">temp!</label>
      <label kind="assignment" x="-49" y="-106">now = t, T = t</label>
      <nail x="-25" y="-85"/><nail x="25" y="-85"/>
    </transition>
    <transition>
      <source ref="id19"/><target ref="id19"/>
      <label kind="select" x="359" y="-157">t : degrees</label>
      <label kind="guard" x="359" y="-140">t &lt;= now</label>
      <label kind="synchronisation" x="359" y="-123">temp!</label>
      <label kind="assignment" x="359" y="-106">now = t, T = t</label>
      <nail x="383" y="-85"/><nail x="433" y="-85"/>
    </transition>
  </template>
  <template>
    <name>SilentRoom</name>
    <declaration>// Reports no temperature at all.</declaration>
    <location id="id20" x="0" y="0">
      <name x="-57" y="-8">Quiet</name>
    </location>
    <init ref="id20"/>
    <transition>
      <source ref="id20"/><target ref="id20"/>
      <label kind="synchronisation" x="-10" y="-106">on?</label>
      <nail x="-25" y="-85"/><nail x="25" y="-85"/>
    </transition>
    <transition>
      <source ref="id20"/><target ref="id20"/>
      <label kind="synchronisation" x="93" y="-8">off?</label>
      <nail x="85" y="-25"/><nail x="85" y="25"/>
    </transition>
  </template>
  <template>
    <name>Panel</name>
    <location id="id21" x="0" y="0">
      <name x="-77" y="-31">Listening</name>
    </location>
    <init ref="id21"/>
    <transition>
      <source ref="id21"/><target ref="id21"/>
      <label kind="synchronisation" x="93" y="-8">alarm?</label>
      <nail x="85" y="-25"/><nail x="85" y="25"/>
    </transition>
    <transition>
      <source ref="id21"/><target ref="id21"/>
      <label kind="synchronisation" x="-28" y="89">defrost?</label>
      <nail x="25" y="85"/><nail x="-25" y="85"/>
    </transition>
    <transition>
      <source ref="id21"/><target ref="id21"/>
      <label kind="synchronisation" x="-142" y="-8">resume?</label>
      <nail x="-85" y="25"/><nail x="-85" y="-25"/>
    </transition>
  </template>
  <system>system AnyRoom, Panel, Sensor, Compressor, Alarm, Defroster;</system>
</nta>
