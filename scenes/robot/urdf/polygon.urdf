<?xml version="1.0"?>
<!-- An L-shaped slab that slides and turns in the plane: the joints slab_x, slab_y and slab_yaw. -->
<robot name="polygon">
  <material name="accent"><color rgba="0.93 0.49 0.16 1"/></material>

  <link name="floor"/>
  <joint name="slab" type="planar">
    <parent link="floor"/><child link="slab"/>
    <axis xyz="0 0 1"/><limit lower="-2" upper="2" effort="200" velocity="1"/>
  </joint>
  <link name="slab">
    <inertial>
      <origin xyz="0 0 0"/><mass value="2"/>
      <inertia ixx="0.03" iyy="0.03" izz="0.05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><box size="0.7 0.12 0.08"/></geometry><material name="accent"/></visual>
    <visual><origin xyz="-0.29 0.21 0"/><geometry><box size="0.12 0.3 0.08"/></geometry><material name="accent"/></visual>
    <collision><geometry><box size="0.7 0.12 0.08"/></geometry></collision>
    <collision><origin xyz="-0.29 0.21 0"/><geometry><box size="0.12 0.3 0.08"/></geometry></collision>
  </link>
</robot>
