<?xml version="1.0"?>
<!-- A rocker-bogie with six driven wheels, of which the corners steer. The mimic joint is its differential. -->
<robot name="rocker_bogie">
  <material name="white"><color rgba="0.92 0.92 0.9 1"/></material>
  <material name="steel"><color rgba="0.55 0.58 0.62 1"/></material>
  <material name="dark"><color rgba="0.2 0.2 0.22 1"/></material>
  <link name="body">
    <inertial><origin xyz="0 0 0.06"/><mass value="28"/><inertia ixx="0.7" iyy="1.25" izz="1.7" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.06" rpy="0 0 0"/><geometry><box size="0.7 0.5 0.22"/></geometry><material name="white"/></visual>
    <collision><origin xyz="0 0 0.06" rpy="0 0 0"/><geometry><box size="0.7 0.5 0.22"/></geometry></collision>
    <visual><origin xyz="0.25 0 0.37" rpy="0 0 0"/><geometry><cylinder radius="0.02" length="0.4"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.26 0 0.6" rpy="0 0 0"/><geometry><box size="0.08 0.18 0.07"/></geometry><material name="white"/></visual>
  </link>
  <link name="left_rocker">
    <inertial><origin xyz="0.12 0 -0.04"/><mass value="2"/><inertia ixx="0.02" iyy="0.08" izz="0.08" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.25 0 -0.03" rpy="0 1.690 0"/><geometry><cylinder radius="0.018" length="0.504"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="-0.125 0 -0.03" rpy="0 -1.806 0"/><geometry><cylinder radius="0.018" length="0.257"/></geometry><material name="steel"/></visual>
  </link>
  <joint name="left_rocker" type="revolute">
    <parent link="body"/><child link="left_rocker"/><origin xyz="0 0.34 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="0.5" effort="0" velocity="5"/>
  </joint>
  <link name="left_bogie">
    <inertial><origin xyz="0 0 -0.03"/><mass value="1"/><inertia ixx="0.01" iyy="0.03" izz="0.03" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.125 0 -0.1" rpy="0 2.246 0"/><geometry><cylinder radius="0.018" length="0.320"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="-0.125 0 -0.005" rpy="0 -1.611 0"/><geometry><cylinder radius="0.018" length="0.250"/></geometry><material name="steel"/></visual>
  </link>
  <joint name="left_bogie" type="revolute">
    <parent link="left_rocker"/><child link="left_bogie"/><origin xyz="-0.25 0 -0.06"/><axis xyz="0 1 0"/>
    <limit lower="-0.6" upper="0.6" effort="0" velocity="5"/>
  </joint>
  <link name="left_front_fork">
    <inertial><origin xyz="0 0 -0.08"/><mass value="0.4"/><inertia ixx="0.003" iyy="0.003" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.1" rpy="0 3.142 0"/><geometry><cylinder radius="0.018" length="0.200"/></geometry><material name="steel"/></visual>
  </link>
  <joint name="left_front_steering" type="revolute">
    <parent link="left_rocker"/><child link="left_front_fork"/><origin xyz="0.5 0 -0.06"/><axis xyz="0 0 1"/>
    <limit lower="-0.8" upper="0.8" effort="25" velocity="1.5"/>
  </joint>
  <link name="left_front_wheel">
    <inertial><origin xyz="0 0 0"/><mass value="1.5"/><inertia ixx="0.012" iyy="0.02" izz="0.012" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry></collision>
  </link>
  <joint name="left_front_wheel" type="continuous">
    <parent link="left_front_fork"/><child link="left_front_wheel"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit effort="20" velocity="8"/>
  </joint>
  <link name="left_middle_wheel">
    <inertial><origin xyz="0 0 0"/><mass value="1.5"/><inertia ixx="0.012" iyy="0.02" izz="0.012" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry></collision>
  </link>
  <joint name="left_middle_wheel" type="continuous">
    <parent link="left_bogie"/><child link="left_middle_wheel"/><origin xyz="0.25 0 -0.2"/><axis xyz="0 1 0"/>
    <limit effort="20" velocity="8"/>
  </joint>
  <link name="left_rear_fork">
    <inertial><origin xyz="0 0 -0.08"/><mass value="0.4"/><inertia ixx="0.003" iyy="0.003" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.1" rpy="0 3.142 0"/><geometry><cylinder radius="0.018" length="0.200"/></geometry><material name="steel"/></visual>
  </link>
  <joint name="left_rear_steering" type="revolute">
    <parent link="left_bogie"/><child link="left_rear_fork"/><origin xyz="-0.25 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-0.8" upper="0.8" effort="25" velocity="1.5"/>
  </joint>
  <link name="left_rear_wheel">
    <inertial><origin xyz="0 0 0"/><mass value="1.5"/><inertia ixx="0.012" iyy="0.02" izz="0.012" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry></collision>
  </link>
  <joint name="left_rear_wheel" type="continuous">
    <parent link="left_rear_fork"/><child link="left_rear_wheel"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit effort="20" velocity="8"/>
  </joint>
  <link name="right_rocker">
    <inertial><origin xyz="0.12 0 -0.04"/><mass value="2"/><inertia ixx="0.02" iyy="0.08" izz="0.08" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.25 0 -0.03" rpy="0 1.690 0"/><geometry><cylinder radius="0.018" length="0.504"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="-0.125 0 -0.03" rpy="0 -1.806 0"/><geometry><cylinder radius="0.018" length="0.257"/></geometry><material name="steel"/></visual>
  </link>
  <joint name="right_rocker" type="revolute">
    <parent link="body"/><child link="right_rocker"/><origin xyz="0 -0.34 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="0.5" effort="0" velocity="5"/><mimic joint="left_rocker" multiplier="-1"/>
  </joint>
  <link name="right_bogie">
    <inertial><origin xyz="0 0 -0.03"/><mass value="1"/><inertia ixx="0.01" iyy="0.03" izz="0.03" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.125 0 -0.1" rpy="0 2.246 0"/><geometry><cylinder radius="0.018" length="0.320"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="-0.125 0 -0.005" rpy="0 -1.611 0"/><geometry><cylinder radius="0.018" length="0.250"/></geometry><material name="steel"/></visual>
  </link>
  <joint name="right_bogie" type="revolute">
    <parent link="right_rocker"/><child link="right_bogie"/><origin xyz="-0.25 0 -0.06"/><axis xyz="0 1 0"/>
    <limit lower="-0.6" upper="0.6" effort="0" velocity="5"/>
  </joint>
  <link name="right_front_fork">
    <inertial><origin xyz="0 0 -0.08"/><mass value="0.4"/><inertia ixx="0.003" iyy="0.003" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.1" rpy="0 3.142 0"/><geometry><cylinder radius="0.018" length="0.200"/></geometry><material name="steel"/></visual>
  </link>
  <joint name="right_front_steering" type="revolute">
    <parent link="right_rocker"/><child link="right_front_fork"/><origin xyz="0.5 0 -0.06"/><axis xyz="0 0 1"/>
    <limit lower="-0.8" upper="0.8" effort="25" velocity="1.5"/>
  </joint>
  <link name="right_front_wheel">
    <inertial><origin xyz="0 0 0"/><mass value="1.5"/><inertia ixx="0.012" iyy="0.02" izz="0.012" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry></collision>
  </link>
  <joint name="right_front_wheel" type="continuous">
    <parent link="right_front_fork"/><child link="right_front_wheel"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit effort="20" velocity="8"/>
  </joint>
  <link name="right_middle_wheel">
    <inertial><origin xyz="0 0 0"/><mass value="1.5"/><inertia ixx="0.012" iyy="0.02" izz="0.012" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry></collision>
  </link>
  <joint name="right_middle_wheel" type="continuous">
    <parent link="right_bogie"/><child link="right_middle_wheel"/><origin xyz="0.25 0 -0.2"/><axis xyz="0 1 0"/>
    <limit effort="20" velocity="8"/>
  </joint>
  <link name="right_rear_fork">
    <inertial><origin xyz="0 0 -0.08"/><mass value="0.4"/><inertia ixx="0.003" iyy="0.003" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.1" rpy="0 3.142 0"/><geometry><cylinder radius="0.018" length="0.200"/></geometry><material name="steel"/></visual>
  </link>
  <joint name="right_rear_steering" type="revolute">
    <parent link="right_bogie"/><child link="right_rear_fork"/><origin xyz="-0.25 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-0.8" upper="0.8" effort="25" velocity="1.5"/>
  </joint>
  <link name="right_rear_wheel">
    <inertial><origin xyz="0 0 0"/><mass value="1.5"/><inertia ixx="0.012" iyy="0.02" izz="0.012" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.14" length="0.14"/></geometry></collision>
  </link>
  <joint name="right_rear_wheel" type="continuous">
    <parent link="right_rear_fork"/><child link="right_rear_wheel"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit effort="20" velocity="8"/>
  </joint>
</robot>
