<!-- The default `rover`, with plain cylinders for its wheels, which alone collide. The benchmark adds
     the ground. Each control is the speed of a rim. -->
<mujoco>
 <compiler angle="radian"/>
 <option integrator="implicitfast" cone="pyramidal" timestep="0.004166666666666667"/>
 <default>
  <geom type="box" size=".114 .1425 .0875" contype="0" conaffinity="0" friction=".8 0 0"/>
  <joint range="-.6 .6" damping="2.1"/>
  <velocity kv="3430" gear=".175" forcerange="-343 343"/>
  <default class="wheel">
   <geom type="cylinder" size=".175 .0665" zaxis="0 1 0" mass="4.2" contype="1"/>
   <joint axis="0 1 0" limited="false" damping="0"/>
  </default>
 </default>
 <worldbody>
  <body>
   <freejoint/>
   <geom pos="-.04 0 .06" mass="16.8"/>
   <body pos="0 .4085 0"><joint name="middle_left" class="wheel"/><geom class="wheel"/></body>
   <body pos="0 -.4085 0"><joint name="middle_right" class="wheel"/><geom class="wheel"/></body>
   <body>
    <joint axis="0 1 0"/>
    <geom pos=".24 0 .05" size=".24 .035 .035" mass="2.8"/>
    <body pos=".48 0 0">
     <joint axis="1 0 0"/>
     <geom pos="0 0 .06" mass="12.6"/>
     <body pos="0 .4085 0"><joint name="front_left" class="wheel"/><geom class="wheel"/></body>
     <body pos="0 -.4085 0"><joint name="front_right" class="wheel"/><geom class="wheel"/></body>
    </body>
   </body>
   <body pos="-.48 0 0">
    <joint axis="1 0 0"/>
    <geom pos="0 0 .06" mass="12.6"/>
    <body pos="0 .4085 0"><joint name="rear_left" class="wheel"/><geom class="wheel"/></body>
    <body pos="0 -.4085 0"><joint name="rear_right" class="wheel"/><geom class="wheel"/></body>
   </body>
  </body>
 </worldbody>
 <actuator>
  <velocity joint="front_left"/>
  <velocity joint="front_right"/>
  <velocity joint="middle_left"/>
  <velocity joint="middle_right"/>
  <velocity joint="rear_left"/>
  <velocity joint="rear_right"/>
 </actuator>
</mujoco>
