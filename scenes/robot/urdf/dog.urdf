<?xml version="1.0"?>
<!-- A dog of 11 kg with three motors in each leg, of the size that laboratories have. -->
<robot name="dog">
  <material name="accent"><color rgba="0.93 0.49 0.16 1"/></material>
  <material name="slate"><color rgba="0.25 0.28 0.32 1"/></material>
  <material name="steel"><color rgba="0.62 0.65 0.7 1"/></material>

  <link name="trunk">
    <inertial>
      <origin xyz="0 0 0"/><mass value="5"/>
      <inertia ixx="0.018" iyy="0.062" izz="0.07" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><box size="0.3 0.16 0.11"/></geometry><material name="accent"/></visual>
    <collision><geometry><box size="0.3 0.16 0.11"/></geometry></collision>
  </link>
  <joint name="neck" type="fixed"><parent link="trunk"/><child link="head"/><origin xyz="0.23 0 0.03"/></joint>
  <link name="head">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.2"/>
      <inertia ixx="0.0002" iyy="0.0005" izz="0.0005" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><box size="0.16 0.05 0.06"/></geometry><material name="accent"/></visual>
    <collision><geometry><box size="0.16 0.05 0.06"/></geometry></collision>
  </link>

  <joint name="front_left_roll" type="revolute">
    <parent link="trunk"/><child link="front_left_motor"/><origin xyz="0.19 0.065 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.7" upper="0.7" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="front_left_motor">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.6"/>
      <inertia ixx="0.0004" iyy="0.0005" izz="0.0004" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.036" length="0.06"/></geometry><material name="slate"/></visual>
    <collision><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.036" length="0.06"/></geometry></collision>
  </link>
  <joint name="front_left_hip" type="revolute">
    <parent link="front_left_motor"/><child link="front_left_thigh"/><origin xyz="0 0.055 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.8" upper="2.8" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="front_left_thigh">
    <inertial>
      <origin xyz="0 0 -0.04"/><mass value="0.7"/>
      <inertia ixx="0.003" iyy="0.003" izz="0.0003" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.022" length="0.2"/></geometry><material name="steel"/></visual>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.022" length="0.2"/></geometry></collision>
  </link>
  <joint name="front_left_knee" type="revolute">
    <parent link="front_left_thigh"/><child link="front_left_shank"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit lower="-2.7" upper="-0.6" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="front_left_shank">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.12"/>
      <inertia ixx="0.0005" iyy="0.0005" izz="1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.09"/><geometry><capsule radius="0.012" length="0.18"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 -0.09"/><geometry><capsule radius="0.012" length="0.18"/></geometry></collision>
  </link>
  <joint name="front_left_ankle" type="fixed"><parent link="front_left_shank"/><child link="front_left_foot"/><origin xyz="0 0 -0.2"/></joint>
  <link name="front_left_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.04"/>
      <inertia ixx="7e-06" iyy="7e-06" izz="7e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.021"/></geometry><material name="accent"/></visual>
    <collision><geometry><sphere radius="0.021"/></geometry></collision>
  </link>

  <joint name="front_right_roll" type="revolute">
    <parent link="trunk"/><child link="front_right_motor"/><origin xyz="0.19 -0.065 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.7" upper="0.7" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="front_right_motor">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.6"/>
      <inertia ixx="0.0004" iyy="0.0005" izz="0.0004" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.036" length="0.06"/></geometry><material name="slate"/></visual>
    <collision><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.036" length="0.06"/></geometry></collision>
  </link>
  <joint name="front_right_hip" type="revolute">
    <parent link="front_right_motor"/><child link="front_right_thigh"/><origin xyz="0 -0.055 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.8" upper="2.8" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="front_right_thigh">
    <inertial>
      <origin xyz="0 0 -0.04"/><mass value="0.7"/>
      <inertia ixx="0.003" iyy="0.003" izz="0.0003" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.022" length="0.2"/></geometry><material name="steel"/></visual>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.022" length="0.2"/></geometry></collision>
  </link>
  <joint name="front_right_knee" type="revolute">
    <parent link="front_right_thigh"/><child link="front_right_shank"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit lower="-2.7" upper="-0.6" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="front_right_shank">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.12"/>
      <inertia ixx="0.0005" iyy="0.0005" izz="1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.09"/><geometry><capsule radius="0.012" length="0.18"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 -0.09"/><geometry><capsule radius="0.012" length="0.18"/></geometry></collision>
  </link>
  <joint name="front_right_ankle" type="fixed"><parent link="front_right_shank"/><child link="front_right_foot"/><origin xyz="0 0 -0.2"/></joint>
  <link name="front_right_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.04"/>
      <inertia ixx="7e-06" iyy="7e-06" izz="7e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.021"/></geometry><material name="accent"/></visual>
    <collision><geometry><sphere radius="0.021"/></geometry></collision>
  </link>

  <joint name="hind_left_roll" type="revolute">
    <parent link="trunk"/><child link="hind_left_motor"/><origin xyz="-0.19 0.065 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.7" upper="0.7" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="hind_left_motor">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.6"/>
      <inertia ixx="0.0004" iyy="0.0005" izz="0.0004" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.036" length="0.06"/></geometry><material name="slate"/></visual>
    <collision><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.036" length="0.06"/></geometry></collision>
  </link>
  <joint name="hind_left_hip" type="revolute">
    <parent link="hind_left_motor"/><child link="hind_left_thigh"/><origin xyz="0 0.055 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.8" upper="2.8" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="hind_left_thigh">
    <inertial>
      <origin xyz="0 0 -0.04"/><mass value="0.7"/>
      <inertia ixx="0.003" iyy="0.003" izz="0.0003" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.022" length="0.2"/></geometry><material name="steel"/></visual>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.022" length="0.2"/></geometry></collision>
  </link>
  <joint name="hind_left_knee" type="revolute">
    <parent link="hind_left_thigh"/><child link="hind_left_shank"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit lower="-2.7" upper="-0.6" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="hind_left_shank">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.12"/>
      <inertia ixx="0.0005" iyy="0.0005" izz="1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.09"/><geometry><capsule radius="0.012" length="0.18"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 -0.09"/><geometry><capsule radius="0.012" length="0.18"/></geometry></collision>
  </link>
  <joint name="hind_left_ankle" type="fixed"><parent link="hind_left_shank"/><child link="hind_left_foot"/><origin xyz="0 0 -0.2"/></joint>
  <link name="hind_left_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.04"/>
      <inertia ixx="7e-06" iyy="7e-06" izz="7e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.021"/></geometry><material name="accent"/></visual>
    <collision><geometry><sphere radius="0.021"/></geometry></collision>
  </link>

  <joint name="hind_right_roll" type="revolute">
    <parent link="trunk"/><child link="hind_right_motor"/><origin xyz="-0.19 -0.065 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.7" upper="0.7" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="hind_right_motor">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.6"/>
      <inertia ixx="0.0004" iyy="0.0005" izz="0.0004" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.036" length="0.06"/></geometry><material name="slate"/></visual>
    <collision><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.036" length="0.06"/></geometry></collision>
  </link>
  <joint name="hind_right_hip" type="revolute">
    <parent link="hind_right_motor"/><child link="hind_right_thigh"/><origin xyz="0 -0.055 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.8" upper="2.8" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="hind_right_thigh">
    <inertial>
      <origin xyz="0 0 -0.04"/><mass value="0.7"/>
      <inertia ixx="0.003" iyy="0.003" izz="0.0003" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.022" length="0.2"/></geometry><material name="steel"/></visual>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.022" length="0.2"/></geometry></collision>
  </link>
  <joint name="hind_right_knee" type="revolute">
    <parent link="hind_right_thigh"/><child link="hind_right_shank"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit lower="-2.7" upper="-0.6" effort="24" velocity="25"/><dynamics damping="0.02"/>
  </joint>
  <link name="hind_right_shank">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.12"/>
      <inertia ixx="0.0005" iyy="0.0005" izz="1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.09"/><geometry><capsule radius="0.012" length="0.18"/></geometry><material name="slate"/></visual>
    <collision><origin xyz="0 0 -0.09"/><geometry><capsule radius="0.012" length="0.18"/></geometry></collision>
  </link>
  <joint name="hind_right_ankle" type="fixed"><parent link="hind_right_shank"/><child link="hind_right_foot"/><origin xyz="0 0 -0.2"/></joint>
  <link name="hind_right_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.04"/>
      <inertia ixx="7e-06" iyy="7e-06" izz="7e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.021"/></geometry><material name="accent"/></visual>
    <collision><geometry><sphere radius="0.021"/></geometry></collision>
  </link>
</robot>
