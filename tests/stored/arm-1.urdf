<robot name="arm">
  <link name="base"/>
  <joint name="swing" type="revolute">
    <parent link="base"/><child link="arm"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="20" velocity="1"/>
  </joint>
  <link name="arm">
    <inertial>
      <origin xyz="0.3 0 0"/><mass value="1"/>
      <inertia ixx="0.01" iyy="0.03" izz="0.03" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
</robot>
