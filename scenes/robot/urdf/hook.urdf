<?xml version="1.0"?>
<!-- A free body of three bars at right angles, with the joints hook_x, hook_y, hook_z, hook_yaw,
     hook_pitch and hook_roll. -->
<robot name="hook">
  <material name="accent"><color rgba="0.93 0.49 0.16 1"/></material>

  <link name="floor"/>
  <joint name="hook" type="floating">
    <parent link="floor"/><child link="hook"/>
    <limit lower="-1" upper="1" effort="200" velocity="1"/>
  </joint>
  <link name="hook">
    <inertial>
      <origin xyz="0 0 0"/><mass value="2"/>
      <inertia ixx="0.03" iyy="0.03" izz="0.03" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><box size="0.5 0.06 0.06"/></geometry><material name="accent"/></visual>
    <visual><origin xyz="-0.22 0.18 0"/><geometry><box size="0.06 0.3 0.06"/></geometry><material name="accent"/></visual>
    <visual><origin xyz="0.22 0 0.18"/><geometry><box size="0.06 0.06 0.3"/></geometry><material name="accent"/></visual>
    <collision><geometry><box size="0.5 0.06 0.06"/></geometry></collision>
    <collision><origin xyz="-0.22 0.18 0"/><geometry><box size="0.06 0.3 0.06"/></geometry></collision>
    <collision><origin xyz="0.22 0 0.18"/><geometry><box size="0.06 0.06 0.3"/></geometry></collision>
  </link>
</robot>
