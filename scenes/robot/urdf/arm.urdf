<?xml version="1.0"?>
<!-- An arm of seven joints with a parallel gripper. Its shoulder and its wrist are spherical, so it
     has analytical inverse kinematics. At rest it points straight up; `tool` lies between the fingers. -->
<robot name="arm">
  <material name="shell"><color rgba="0.92 0.92 0.9 1"/></material>
  <material name="accent"><color rgba="0.93 0.49 0.16 1"/></material>
  <material name="slate"><color rgba="0.25 0.28 0.32 1"/></material>

  <link name="base">
    <inertial>
      <origin xyz="0 0 0.08"/><mass value="4"/>
      <inertia ixx="0.017" iyy="0.017" izz="0.016" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.08"/><geometry><cylinder radius="0.09" length="0.16"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 0.08"/><geometry><cylinder radius="0.09" length="0.16"/></geometry></collision>
  </link>
  <joint name="shoulder_yaw" type="revolute">
    <parent link="base"/><child link="turret"/><origin xyz="0 0 0.16"/>
    <axis xyz="0 0 1"/><limit lower="-2.9" upper="2.9" effort="150" velocity="2"/>
  </joint>
  <link name="turret">
    <inertial>
      <origin xyz="0 0 0.08"/><mass value="2"/>
      <inertia ixx="0.006" iyy="0.006" izz="0.004" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.08"/><geometry><cylinder radius="0.065" length="0.16"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 0.08"/><geometry><cylinder radius="0.065" length="0.16"/></geometry></collision>
  </link>
  <joint name="shoulder_pitch" type="revolute">
    <parent link="turret"/><child link="shoulder"/><origin xyz="0 0 0.18"/>
    <axis xyz="0 1 0"/><limit lower="-2" upper="2" effort="150" velocity="2"/>
  </joint>
  <link name="shoulder">
    <inertial>
      <origin xyz="0 0 0.03"/><mass value="2"/>
      <inertia ixx="0.008" iyy="0.008" izz="0.006" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.075" length="0.17"/></geometry><material name="accent"/></visual>
    <visual><origin xyz="0 0 0.09"/><geometry><cylinder radius="0.05" length="0.18"/></geometry><material name="accent"/></visual>
    <collision><origin rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.075" length="0.17"/></geometry></collision>
    <collision><origin xyz="0 0 0.09"/><geometry><cylinder radius="0.05" length="0.18"/></geometry></collision>
  </link>
  <joint name="shoulder_roll" type="revolute">
    <parent link="shoulder"/><child link="upper_arm"/>
    <axis xyz="0 0 1"/><limit lower="-2.9" upper="2.9" effort="80" velocity="2"/>
  </joint>
  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0 0.27"/><mass value="2"/>
      <inertia ixx="0.012" iyy="0.012" izz="0.003" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.265"/><geometry><capsule radius="0.055" length="0.15"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 0.265"/><geometry><capsule radius="0.055" length="0.15"/></geometry></collision>
  </link>
  <joint name="elbow_pitch" type="revolute">
    <parent link="upper_arm"/><child link="elbow"/><origin xyz="0 0 0.4"/>
    <axis xyz="0 1 0"/><limit lower="-2.3" upper="2.3" effort="80" velocity="2"/>
  </joint>
  <link name="elbow">
    <inertial>
      <origin xyz="0 0 0.03"/><mass value="1.2"/>
      <inertia ixx="0.004" iyy="0.004" izz="0.003" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.062" length="0.14"/></geometry><material name="accent"/></visual>
    <visual><origin xyz="0 0 0.08"/><geometry><cylinder radius="0.04" length="0.16"/></geometry><material name="accent"/></visual>
    <collision><origin rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.062" length="0.14"/></geometry></collision>
    <collision><origin xyz="0 0 0.08"/><geometry><cylinder radius="0.04" length="0.16"/></geometry></collision>
  </link>
  <joint name="forearm_roll" type="revolute">
    <parent link="elbow"/><child link="forearm"/>
    <axis xyz="0 0 1"/><limit lower="-2.9" upper="2.9" effort="40" velocity="2.5"/>
  </joint>
  <link name="forearm">
    <inertial>
      <origin xyz="0 0 0.25"/><mass value="1.2"/>
      <inertia ixx="0.006" iyy="0.006" izz="0.001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.225"/><geometry><capsule radius="0.045" length="0.11"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.32"/><geometry><cylinder radius="0.03" length="0.08"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 0.225"/><geometry><capsule radius="0.045" length="0.11"/></geometry></collision>
    <collision><origin xyz="0 0 0.32"/><geometry><cylinder radius="0.03" length="0.08"/></geometry></collision>
  </link>
  <joint name="wrist_pitch" type="revolute">
    <parent link="forearm"/><child link="wrist"/><origin xyz="0 0 0.38"/>
    <axis xyz="0 1 0"/><limit lower="-2" upper="2" effort="40" velocity="2.5"/>
  </joint>
  <link name="wrist">
    <inertial>
      <origin xyz="0 0 0.01"/><mass value="0.6"/>
      <inertia ixx="0.0008" iyy="0.0008" izz="0.0006" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.05"/></geometry><material name="accent"/></visual>
    <visual><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.03" length="0.1"/></geometry><material name="accent"/></visual>
    <collision><geometry><sphere radius="0.05"/></geometry></collision>
    <collision><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.03" length="0.1"/></geometry></collision>
  </link>
  <joint name="wrist_roll" type="revolute">
    <parent link="wrist"/><child link="hand"/>
    <axis xyz="0 0 1"/><limit lower="-3" upper="3" effort="20" velocity="3"/>
  </joint>
  <link name="hand">
    <inertial>
      <origin xyz="0 0 0.12"/><mass value="0.5"/>
      <inertia ixx="0.0005" iyy="0.0005" izz="0.0007" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.12"/><geometry><box size="0.05 0.12 0.04"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 0.12"/><geometry><box size="0.05 0.12 0.04"/></geometry></collision>
  </link>
  <joint name="grip" type="prismatic">
    <parent link="hand"/><child link="finger"/><origin xyz="0 0 0.14"/>
    <axis xyz="0 1 0"/><limit lower="0" upper="0.045" effort="40" velocity="0.1"/>
  </joint>
  <link name="finger">
    <inertial>
      <origin xyz="0 0 0.035"/><mass value="0.05"/>
      <inertia ixx="2e-05" iyy="2e-05" izz="4e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0.006 0.035"/><geometry><box size="0.025 0.012 0.07"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0.006 0.035"/><geometry><box size="0.025 0.012 0.07"/></geometry></collision>
  </link>
  <joint name="grip_mirror" type="prismatic">
    <parent link="hand"/><child link="thumb"/><origin xyz="0 0 0.14"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="0.045" effort="40" velocity="0.1"/>
    <mimic joint="grip"/>
  </joint>
  <link name="thumb">
    <inertial>
      <origin xyz="0 0 0.035"/><mass value="0.05"/>
      <inertia ixx="2e-05" iyy="2e-05" izz="4e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.006 0.035"/><geometry><box size="0.025 0.012 0.07"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 -0.006 0.035"/><geometry><box size="0.025 0.012 0.07"/></geometry></collision>
  </link>
  <joint name="tool_mount" type="fixed">
    <parent link="hand"/><child link="tool"/><origin xyz="0 0 0.19"/>
  </joint>
  <link name="tool"/>
</robot>
