<mujoco model="parts">
  <compiler eulerseq="zYx" settotalmass="9" boundinertia="1e-6"/>
  <option timestep="0.004" cone="elliptic" impratio="3" density="2" viscosity="0.01" wind="1 0 0">
    <flag filterparent="enable"/>
  </option>
  <default>
    <geom friction="0.7" solimp="0.8 0.9 0.01" margin="0.001"/>
    <position kp="5" dampratio="1"/>
    <default class="limb">
      <geom type="capsule" size="0.03" material="red"/>
      <joint axis="0 1 0" range="-60 60" damping="0.1" armature="0.01"/>
    </default>
  </default>
  <asset>
    <material name="red" rgba="1 0 0 1"/>
    <mesh name="wedge" vertex="0 0 0 2 0 0 0 1 0 0 0 1 1 1 1" scale="0.1 0.1 -0.1" refquat="1 1 0 0"/>
    <hfield name="dune" nrow="2" ncol="3" size="1 1 0.2 0.1" elevation="0 1 2 1 3 0"/>
  </asset>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1"/>
    <geom type="hfield" hfield="dune" pos="5 0 0"/>
    <site name="hook" pos="0 0 1.5"/>
    <body name="a" pos="0 0 1" childclass="limb" gravcomp="0.5">
      <joint name="x" type="slide" axis="1 0 0" range="-1 1" ref="0.1" frictionloss="0.1"/>
      <joint name="y" springdamper="0.5 1"/>
      <geom name="a" fromto="0 0 0 0.3 0 0"/>
      <site name="s" pos="0.2 0 0" euler="10 20 30"/>
      <frame pos="0.3 0 0" axisangle="0 0 1 20">
        <body name="b" xyaxes="1 0 0 0 1 1">
          <inertial pos="0.1 0 0" mass="1" fullinertia="0.01 0.02 0.02 0.001 0 0"/>
          <joint name="z" type="ball" range="0 40"/>
          <geom type="ellipsoid" size="0.1 0.05 0.04" condim="6" priority="1"/>
        </body>
      </frame>
    </body>
    <body name="c" pos="1 0 0.5" zaxis="0 1 1">
      <freejoint/>
      <geom name="c" type="mesh" mesh="wedge"/>
      <geom type="box" mesh="wedge" contype="0" conaffinity="0"/>
    </body>
  </worldbody>
  <contact>
    <pair geom1="a" geom2="c" solref="-1000 -50" condim="4"/>
    <exclude body1="b" body2="c"/>
  </contact>
  <tendon>
    <fixed name="sum" range="-1 1" frictionloss="0.1"><joint joint="x" coef="1"/><joint joint="y" coef="0.5"/></fixed>
    <spatial name="cord" stiffness="20" damping="1" springlength="0 0.5">
      <site site="hook"/><site site="s"/><pulley divisor="2"/><site site="s"/><site site="hook"/>
    </spatial>
  </tendon>
  <equality>
    <joint joint1="x" joint2="y" polycoef="0 0.2 0.1"/>
    <connect body1="b" body2="c" anchor="0.2 0 0" solref="0.05 1"/>
    <weld body1="c" active="false"/>
  </equality>
  <actuator>
    <position joint="y" inheritrange="1" timeconst="0.05"/>
    <motor tendon="cord" gear="-3" ctrlrange="0 1"/>
    <general site="s" gear="0 0 1 0 0.1 0" dyntype="integrator" actrange="-1 1" gaintype="affine" gainprm="1 0 0.1"/>
  </actuator>
  <sensor>
    <accelerometer site="s"/>
    <framepos objtype="body" objname="b"/>
  </sensor>
  <keyframe>
    <key name="k" qpos="0.1 0 1 0 0 0 1 0 0.6 1 0 0 0" ctrl="0.1 0 0" act="0 0.5"/>
  </keyframe>
</mujoco>
