<!-- scenes/robot/urdf/dog.urdf, with the gains of scenes/robot/trot.yaml. It touches only the ground. -->
<mujoco>
 <compiler angle="radian"/>
 <option integrator="implicitfast" cone="pyramidal" timestep="0.004166666666666667"/>
 <default>
  <geom contype="1" conaffinity="0" friction=".8 0 0"/>
  <joint axis="0 1 0" damping=".02"/>
  <position kp="80" kv="2" forcerange="-24 24"/>
 </default>
 <worldbody>
  <geom type="plane" size="0 0 1" conaffinity="1"/>
  <body pos="0 0 .3">
   <freejoint/>
   <inertial pos="0 0 0" mass="5" diaginertia=".018 .062 .07"/>
   <geom type="box" size=".15 .08 .055"/>
   <body pos=".23 0 .03"><geom type="box" size=".08 .025 .03" mass=".2"/></body>
   <body pos="0.19 0.065 0">
    <joint name="front_left_roll" axis="1 0 0" range="-.7 .7"/>
    <inertial pos="0 0 0" mass=".6" diaginertia=".0004 .0005 .0004"/>
    <geom type="cylinder" size=".036 .03" zaxis="0 1 0"/>
    <body pos="0 0.055 0">
     <joint name="front_left_hip" range="-.8 2.8"/>
     <inertial pos="0 0 -.04" mass=".7" diaginertia=".003 .003 .0003"/>
     <geom type="capsule" size=".022 .1" pos="0 0 -.1"/>
     <body pos="0 0 -.2">
      <joint name="front_left_knee" range="-2.7 -.6"/>
      <geom type="capsule" size=".012 .09" pos="0 0 -.09" mass=".12"/>
      <geom size=".021" pos="0 0 -.2" mass=".04"/>
     </body>
    </body>
   </body>
   <body pos="0.19 -0.065 0">
    <joint name="front_right_roll" axis="1 0 0" range="-.7 .7"/>
    <inertial pos="0 0 0" mass=".6" diaginertia=".0004 .0005 .0004"/>
    <geom type="cylinder" size=".036 .03" zaxis="0 1 0"/>
    <body pos="0 -0.055 0">
     <joint name="front_right_hip" range="-.8 2.8"/>
     <inertial pos="0 0 -.04" mass=".7" diaginertia=".003 .003 .0003"/>
     <geom type="capsule" size=".022 .1" pos="0 0 -.1"/>
     <body pos="0 0 -.2">
      <joint name="front_right_knee" range="-2.7 -.6"/>
      <geom type="capsule" size=".012 .09" pos="0 0 -.09" mass=".12"/>
      <geom size=".021" pos="0 0 -.2" mass=".04"/>
     </body>
    </body>
   </body>
   <body pos="-0.19 0.065 0">
    <joint name="hind_left_roll" axis="1 0 0" range="-.7 .7"/>
    <inertial pos="0 0 0" mass=".6" diaginertia=".0004 .0005 .0004"/>
    <geom type="cylinder" size=".036 .03" zaxis="0 1 0"/>
    <body pos="0 0.055 0">
     <joint name="hind_left_hip" range="-.8 2.8"/>
     <inertial pos="0 0 -.04" mass=".7" diaginertia=".003 .003 .0003"/>
     <geom type="capsule" size=".022 .1" pos="0 0 -.1"/>
     <body pos="0 0 -.2">
      <joint name="hind_left_knee" range="-2.7 -.6"/>
      <geom type="capsule" size=".012 .09" pos="0 0 -.09" mass=".12"/>
      <geom size=".021" pos="0 0 -.2" mass=".04"/>
     </body>
    </body>
   </body>
   <body pos="-0.19 -0.065 0">
    <joint name="hind_right_roll" axis="1 0 0" range="-.7 .7"/>
    <inertial pos="0 0 0" mass=".6" diaginertia=".0004 .0005 .0004"/>
    <geom type="cylinder" size=".036 .03" zaxis="0 1 0"/>
    <body pos="0 -0.055 0">
     <joint name="hind_right_hip" range="-.8 2.8"/>
     <inertial pos="0 0 -.04" mass=".7" diaginertia=".003 .003 .0003"/>
     <geom type="capsule" size=".022 .1" pos="0 0 -.1"/>
     <body pos="0 0 -.2">
      <joint name="hind_right_knee" range="-2.7 -.6"/>
      <geom type="capsule" size=".012 .09" pos="0 0 -.09" mass=".12"/>
      <geom size=".021" pos="0 0 -.2" mass=".04"/>
     </body>
    </body>
   </body>
  </body>
 </worldbody>
 <actuator>
  <position joint="front_left_roll"/><position joint="front_left_hip"/><position joint="front_left_knee"/>
  <position joint="front_right_roll"/><position joint="front_right_hip"/><position joint="front_right_knee"/>
  <position joint="hind_left_roll"/><position joint="hind_left_hip"/><position joint="hind_left_knee"/>
  <position joint="hind_right_roll"/><position joint="hind_right_hip"/><position joint="hind_right_knee"/>
 </actuator>
 <keyframe><key qpos="0 0 .3 1 0 0 0 0 .8 -1.6 0 .8 -1.6 0 .8 -1.6 0 .8 -1.6"/></keyframe>
</mujoco>
