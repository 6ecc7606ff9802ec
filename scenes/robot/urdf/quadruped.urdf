<?xml version="1.0"?>
<!-- Four sprawling legs that swing and lift. -->
<robot name="quadruped">
  <material name="accent"><color rgba="0.93 0.49 0.16 1"/></material>
  <material name="slate"><color rgba="0.25 0.28 0.32 1"/></material>

  <link name="body">
    <inertial>
      <origin xyz="0 0 0"/><mass value="2"/>
      <inertia ixx="0.015" iyy="0.015" izz="0.028" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><box size="0.36 0.18 0.07"/></geometry><material name="accent"/></visual>
    <collision><geometry><box size="0.36 0.18 0.07"/></geometry></collision>
  </link>

  <joint name="front_left_swing" type="revolute">
    <parent link="body"/><child link="front_left_hip"/><origin xyz="0.15 0.12 0"/>
    <axis xyz="0 0 -1"/><limit lower="-0.7" upper="0.7" effort="4" velocity="6"/>
  </joint>
  <link name="front_left_hip">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.1"/>
      <inertia ixx="4e-05" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.03"/></geometry><material name="slate"/></visual>
    <collision><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
  <joint name="front_left_lift" type="revolute">
    <parent link="front_left_hip"/><child link="front_left_leg"/>
    <axis xyz="1 0 0"/><limit lower="-0.5" upper="0.7" effort="4" velocity="6"/>
  </joint>
  <link name="front_left_leg">
    <inertial>
      <origin xyz="0 0.064 -0.064" rpy="0.785 0 0"/><mass value="0.1"/>
      <inertia ixx="0.00035" iyy="0.00035" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0.064 -0.064" rpy="0.785 0 0"/><geometry><capsule radius="0.016" length="0.18"/></geometry></collision>
  </link>

  <joint name="front_right_swing" type="revolute">
    <parent link="body"/><child link="front_right_hip"/><origin xyz="0.15 -0.12 0"/>
    <axis xyz="0 0 1"/><limit lower="-0.7" upper="0.7" effort="4" velocity="6"/>
  </joint>
  <link name="front_right_hip">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.1"/>
      <inertia ixx="4e-05" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.03"/></geometry><material name="slate"/></visual>
    <collision><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
  <joint name="front_right_lift" type="revolute">
    <parent link="front_right_hip"/><child link="front_right_leg"/>
    <axis xyz="-1 0 0"/><limit lower="-0.5" upper="0.7" effort="4" velocity="6"/>
  </joint>
  <link name="front_right_leg">
    <inertial>
      <origin xyz="0 -0.064 -0.064" rpy="-0.785 0 0"/><mass value="0.1"/>
      <inertia ixx="0.00035" iyy="0.00035" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 -0.064 -0.064" rpy="-0.785 0 0"/><geometry><capsule radius="0.016" length="0.18"/></geometry></collision>
  </link>

  <joint name="hind_left_swing" type="revolute">
    <parent link="body"/><child link="hind_left_hip"/><origin xyz="-0.15 0.12 0"/>
    <axis xyz="0 0 -1"/><limit lower="-0.7" upper="0.7" effort="4" velocity="6"/>
  </joint>
  <link name="hind_left_hip">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.1"/>
      <inertia ixx="4e-05" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.03"/></geometry><material name="slate"/></visual>
    <collision><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
  <joint name="hind_left_lift" type="revolute">
    <parent link="hind_left_hip"/><child link="hind_left_leg"/>
    <axis xyz="1 0 0"/><limit lower="-0.5" upper="0.7" effort="4" velocity="6"/>
  </joint>
  <link name="hind_left_leg">
    <inertial>
      <origin xyz="0 0.064 -0.064" rpy="0.785 0 0"/><mass value="0.1"/>
      <inertia ixx="0.00035" iyy="0.00035" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0.064 -0.064" rpy="0.785 0 0"/><geometry><capsule radius="0.016" length="0.18"/></geometry></collision>
  </link>

  <joint name="hind_right_swing" type="revolute">
    <parent link="body"/><child link="hind_right_hip"/><origin xyz="-0.15 -0.12 0"/>
    <axis xyz="0 0 1"/><limit lower="-0.7" upper="0.7" effort="4" velocity="6"/>
  </joint>
  <link name="hind_right_hip">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.1"/>
      <inertia ixx="4e-05" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.03"/></geometry><material name="slate"/></visual>
    <collision><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
  <joint name="hind_right_lift" type="revolute">
    <parent link="hind_right_hip"/><child link="hind_right_leg"/>
    <axis xyz="-1 0 0"/><limit lower="-0.5" upper="0.7" effort="4" velocity="6"/>
  </joint>
  <link name="hind_right_leg">
    <inertial>
      <origin xyz="0 -0.064 -0.064" rpy="-0.785 0 0"/><mass value="0.1"/>
      <inertia ixx="0.00035" iyy="0.00035" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 -0.064 -0.064" rpy="-0.785 0 0"/><geometry><capsule radius="0.016" length="0.18"/></geometry></collision>
  </link>
</robot>
