<!-- Four legs, each with a hip that swings and a knee that lifts. -->
<mujoco model="crawler">
  <compiler angle="radian"/>
  <option timestep="0.005" integrator="implicitfast"/>

  <default>
    <geom type="capsule" size="0.018" density="600" conaffinity="0" rgba="0.3 0.52 0.78 1"/>
    <joint damping="0.1" armature="0.005" frictionloss="0.02" range="-0.9 0.9"/>
    <position kp="12" kv="0.3" forcerange="-4 4" inheritrange="1"/>
    <default class="thigh">
      <geom fromto="0 0 0 0 0.06 0"/>
    </default>
    <default class="shin">
      <geom fromto="0 0 0 0 0.1 -0.09" size="0.014" rgba="0.2 0.22 0.28 1"/>
      <joint axis="1 0 0"/>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" conaffinity="1" rgba="0.7 0.7 0.7 1"/>
    <body name="trunk" pos="0 0 0.12">
      <freejoint/>
      <geom type="ellipsoid" size="0.17 0.08 0.035" contype="0"/>
      <geom fromto="-0.12 0 0 0.12 0 0" size="0.03" mass="0" group="3"/>
      <site name="imu"/>
      <body name="front_left_thigh" pos="0.1 0.05 0" childclass="thigh">
        <joint name="front_left_hip" axis="0 0 -1"/><geom/>
        <body name="front_left_shin" pos="0 0.06 0" childclass="shin"><joint name="front_left_knee"/><geom/></body>
      </body>
      <body name="hind_left_thigh" pos="-0.1 0.05 0" childclass="thigh">
        <joint name="hind_left_hip" axis="0 0 -1"/><geom/>
        <body name="hind_left_shin" pos="0 0.06 0" childclass="shin"><joint name="hind_left_knee"/><geom/></body>
      </body>
      <frame euler="0 0 3.14159265" childclass="thigh">
        <body name="front_right_thigh" pos="-0.1 0.05 0">
          <joint name="front_right_hip"/><geom/>
          <body name="front_right_shin" pos="0 0.06 0" childclass="shin"><joint name="front_right_knee"/><geom/></body>
        </body>
        <body name="hind_right_thigh" pos="0.1 0.05 0">
          <joint name="hind_right_hip"/><geom/>
          <body name="hind_right_shin" pos="0 0.06 0" childclass="shin"><joint name="hind_right_knee"/><geom/></body>
        </body>
      </frame>
    </body>
  </worldbody>

  <actuator>
    <position joint="front_left_hip"/><position joint="front_left_knee"/>
    <position joint="hind_left_hip"/><position joint="hind_left_knee"/>
    <position joint="front_right_hip"/><position joint="front_right_knee"/>
    <position joint="hind_right_hip"/><position joint="hind_right_knee"/>
  </actuator>

  <sensor>
    <gyro name="gyro" site="imu"/>
    <velocimeter name="base" site="imu"/>
  </sensor>

  <keyframe>
    <key name="tall" qpos="0 0 0.13 1 0 0 0  0 -0.3 0 -0.3 0 -0.3 0 -0.3" ctrl="0 -0.3 0 -0.3 0 -0.3 0 -0.3"/>
  </keyframe>
</mujoco>
