<!-- scenes/assembly/salamander.yaml, without its eyes. Links collide with the ground alone. -->
<mujoco>
 <compiler angle="radian"/>
 <option integrator="Euler" cone="pyramidal" timestep="0.004166666666666667"/>
 <default>
  <geom contype="1" conaffinity="0" friction=".8 0 0"/>
  <joint axis="0 0 1" range="-.8 .8" damping=".15"/>
  <position kp="8" forcerange="-2 2"/>
 </default>
 <worldbody>
  <geom type="plane" size="0 0 1" conaffinity="1"/>
  <body pos="0 0 .066">
   <freejoint/>
   <geom type="capsule" fromto="0 0 0 -.08 0 0" size="0.03" mass="0.2"/>
   <body pos=".01 0 0">
    <joint name="neck"/>
    <geom type="capsule" fromto=".03 0 0 .07 0 0" size="0.032" mass="0.15"/>
   </body>
   <body pos="-.04 0.03 0">
    <joint name="swing_0_left" axis="0 0 -1" range="-1.5 1.5"/>
    <geom size=".016" mass=".02"/>
    <body>
     <joint name="lift_0_left" axis="1 0 0" range="-.5 1"/>
     <geom type="capsule" fromto="0 0 0 0 0.08 -.055" size="0.011" mass="0.03"/>
    </body>
   </body>
   <body pos="-.04 -0.03 0">
    <joint name="swing_0_right" axis="0 0 1" range="-1.5 1.5"/>
    <geom size=".016" mass=".02"/>
    <body>
     <joint name="lift_0_right" axis="-1 0 0" range="-.5 1"/>
     <geom type="capsule" fromto="0 0 0 0 -0.08 -.055" size="0.011" mass="0.03"/>
    </body>
   </body>
   <body pos="-.08 0 0">
    <joint name="spine_0"/>
    <geom type="capsule" fromto="0 0 0 -.08 0 0" size="0.03" mass="0.2"/>
    <body pos="-.08 0 0">
     <joint name="spine_1"/>
     <geom type="capsule" fromto="0 0 0 -.08 0 0" size="0.03" mass="0.2"/>
     <body pos="-.08 0 0">
      <joint name="spine_2"/>
      <geom type="capsule" fromto="0 0 0 -.08 0 0" size="0.03" mass="0.2"/>
      <body pos="-.04 0.03 0">
       <joint name="swing_1_left" axis="0 0 -1" range="-1.5 1.5"/>
       <geom size=".016" mass=".02"/>
       <body>
        <joint name="lift_1_left" axis="1 0 0" range="-.5 1"/>
        <geom type="capsule" fromto="0 0 0 0 0.08 -.055" size="0.011" mass="0.03"/>
       </body>
      </body>
      <body pos="-.04 -0.03 0">
       <joint name="swing_1_right" axis="0 0 1" range="-1.5 1.5"/>
       <geom size=".016" mass=".02"/>
       <body>
        <joint name="lift_1_right" axis="-1 0 0" range="-.5 1"/>
        <geom type="capsule" fromto="0 0 0 0 -0.08 -.055" size="0.011" mass="0.03"/>
       </body>
      </body>
      <body pos="-.08 0 0">
       <joint name="hips"/>
       <geom type="capsule" fromto="0 0 0 -.08 0 0" size="0.026" mass="0.1"/>
       <body pos="-.08 0 0">
        <joint name="tail_0"/>
        <geom type="capsule" fromto="0 0 0 -.08 0 0" size="0.0208" mass="0.064"/>
        <body pos="-.08 0 0">
         <joint name="tail_1"/>
         <geom type="capsule" fromto="0 0 0 -.08 0 0" size="0.01664" mass="0.04096"/>
         <body pos="-.08 0 0">
          <joint name="tail_2"/>
          <geom type="capsule" fromto="0 0 0 -.08 0 0" size="0.013312" mass="0.0262144"/>
         </body>
        </body>
       </body>
      </body>
     </body>
    </body>
   </body>
  </body>
 </worldbody>
 <actuator>
  <position joint="neck"/>
  <position joint="spine_0"/>
  <position joint="spine_1"/>
  <position joint="spine_2"/>
  <position joint="hips"/>
  <position joint="tail_0"/>
  <position joint="tail_1"/>
  <position joint="tail_2"/>
  <position joint="swing_0_left"/>
  <position joint="swing_0_right"/>
  <position joint="swing_1_left"/>
  <position joint="swing_1_right"/>
  <position joint="lift_0_left"/>
  <position joint="lift_0_right"/>
  <position joint="lift_1_left"/>
  <position joint="lift_1_right"/>
 </actuator>
</mujoco>
