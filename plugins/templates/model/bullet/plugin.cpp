#include <BulletSoftBody/btSoftMultiBodyDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>
#include <wriggle/bullet.h>

#include <memory>

// A paddle on a motorised hinge, made of Bullet's own objects. Wriggle draws, picks, records and
// saves the bodies that are in the world once `build` returns.
class Paddle : public wriggle::Model {
 public:
  void declare(wriggle::Parameters& p) override {
    p.add("torque", torque_, "The most that its motor gives.", {.unit = "N·m", .limits = {0, 100}});
  }

  void build(wriggle::Site& site) override {
    world_ = &wriggle::bullet_world(site.world());
    constexpr double mass = 1;
    btVector3 inertia;
    shape_.calculateLocalInertia(mass, inertia);
    body_ = std::make_unique<btRigidBody>(mass, nullptr, &shape_, inertia);
    body_->setCenterOfMassTransform(wriggle::to_bullet(site.placement().world_from_model));
    world_->addRigidBody(body_.get());

    hinge_ = std::make_unique<btHingeConstraint>(*body_, btVector3(0, 0, 0), btVector3(0, 0, 1));
    world_->addConstraint(hinge_.get());
    site.actuator({"target.speed", "rad/s", "How fast to turn.", {-10, 10}}, speed_);
    site.metric({"spin", "rad/s", "How fast it turns."},
                [this] { return body_->getAngularVelocity().z(); });
  }

  void step(double dt) override { hinge_->enableAngularMotor(true, speed_, torque_ * dt); }

  // The model owns its objects, and takes them out again.
  ~Paddle() override {
    if (world_ == nullptr) return;
    world_->removeConstraint(hinge_.get());
    world_->removeRigidBody(body_.get());
  }

 private:
  double torque_ = 5;
  double speed_ = 0;
  btSoftMultiBodyDynamicsWorld* world_ = nullptr;
  btBoxShape shape_{{0.5, 0.03, 0.08}};
  std::unique_ptr<btRigidBody> body_;
  std::unique_ptr<btHingeConstraint> hinge_;
};

WRIGGLE_PLUGIN(registry) { registry.add<Paddle>("@NAME@", "A paddle on a motorised hinge."); }
