<?xml version="1.0"?>
<robot name="joints">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="base">
    <inertial><mass value="2"/><inertia ixx="0.1" ixy="0.01" iyy="0.1" izz="0.1"/></inertial>
    <collision><geometry><box size="0.2 0.2 0.1"/></geometry></collision>
    <contact><lateral_friction value="0.8"/></contact>
  </link>
  <link name="sled">
    <visual><geometry><mesh filename="$(find lost)/a.stl" scale="2"/></geometry><material name="red"/></visual>
    <collision><origin xyz="0 0 0.2" quat_xyzw="0 0 0.6 0.8"/><geometry><capsule radius="0.05" length="0.1"/></geometry></collision>
  </link>
  <link name="ball"><collision><geometry><sphere radius="$(optenv R 0.05)"/></geometry></collision></link>
  <link name="left"><collision><geometry><cylinder radius="0.01" length="0.1"/></geometry></collision></link>
  <link name="right"/>
  <link name="free"/>
  <joint name="slide" type="planar"><parent link="base"/><child link="sled"/><axis xyz="0 0 1"/></joint>
  <joint name="wrist" type="spherical"><parent link="sled"/><child link="ball"/><origin xyz="0 0 0.4" rpy="0 0.1 0"/></joint>
  <joint name="grip" type="prismatic">
    <parent link="ball"/><child link="left"/><limit lower="0" upper="0.1" effort="5" velocity="1"/>
  </joint>
  <joint name="follow" type="continuous">
    <parent link="ball"/><child link="right"/><mimic joint="grip" multiplier="-2" offset="0.1"/><dynamics damping="0.1"/>
  </joint>
  <joint name="loose" type="floating"><parent link="base"/><child link="free"/></joint>
  <gazebo reference="ball"><mu1>0.5</mu1><mu2 value="0.4"/><kp>1e6</kp></gazebo>
  <xacro:property name="left_over" value="1"/>
</robot>
