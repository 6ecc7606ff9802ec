// A model of Bullet's own objects, one kind at a time.
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftMultiBodyDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>
#include <wriggle/bullet.h>

#include <memory>

namespace {

class Plain : public wriggle::Model {
 public:
  void declare(wriggle::Parameters& p) override {
    p.add("kind", kind_, "crate, slab, pendulum, sheet, car or late.");
  }

  void build(wriggle::Site& site) override {
    world_ = &wriggle::bullet_world(site.world());
    if (kind_ == "sheet") return add_sheet(site);
    if (kind_ == "late") return;
    add_body();
    for (int axis = 0; axis < 3; ++axis) {
      site.metric({std::string("at_") + "xyz"[axis], "m", "Of the body."},
                  [this, axis] { return body_->getCenterOfMassPosition()[axis]; });
    }
    if (kind_ == "car") add_wheels();
    if (kind_ != "pendulum") return;
    rod_ = std::make_unique<btPoint2PointConstraint>(*body_, btVector3(-0.5, 0, 0));
    world_->addConstraint(rod_.get());
  }

  void step(double /*dt*/) override {
    if (kind_ == "late" && !body_) add_body();
  }

  ~Plain() override {
    if (car_) world_->removeAction(car_.get());
    if (rod_) world_->removeConstraint(rod_.get());
    if (body_) world_->removeRigidBody(body_.get());
    if (sheet_) world_->removeSoftBody(sheet_.get());
  }

 private:
  void add_body() {
    const double mass = kind_ == "slab" ? 0 : 10;
    btVector3 inertia(0, 0, 0);
    shape_.calculateLocalInertia(mass, inertia);
    body_ = std::make_unique<btRigidBody>(mass, nullptr, &shape_, inertia);
    body_->setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), {0, 0, 1}));
    world_->addRigidBody(body_.get());
  }

  void add_sheet(wriggle::Site& site) {
    sheet_.reset(btSoftBodyHelpers::CreatePatch(world_->getWorldInfo(), {-0.2, -0.2, 1},
                                                {0.2, -0.2, 1}, {-0.2, 0.2, 1}, {0.2, 0.2, 1}, 5, 5,
                                                0, true));
    sheet_->setTotalMass(1);
    sheet_->getCollisionShape()->setMargin(0.02);
    world_->addSoftBody(sheet_.get());
    site.metric({"at_z", "m", "Of its middle."}, [this] { return sheet_->m_nodes[12].m_x.z(); });
  }

  void add_wheels() {
    rays_ = std::make_unique<btDefaultVehicleRaycaster>(world_);
    btRaycastVehicle::btVehicleTuning tuning;
    tuning.m_suspensionStiffness = 100;
    tuning.m_suspensionCompression = tuning.m_suspensionDamping = 5;
    car_ = std::make_unique<btRaycastVehicle>(tuning, body_.get(), rays_.get());
    car_->setCoordinateSystem(1, 2, 0);
    for (int i = 0; i < 4; ++i) {
      car_->addWheel({i < 2 ? 0.6 : -0.6, i % 2 == 0 ? 0.6 : -0.6, 0}, {0, 0, -1}, {0, -1, 0}, 0.7,
                     0.3, tuning, i < 2);
      car_->applyEngineForce(2.5, i);
    }
    world_->addAction(car_.get());
  }

  std::string kind_ = "crate";
  btSoftMultiBodyDynamicsWorld* world_ = nullptr;
  btBoxShape shape_{{0.3, 0.3, 0.1}};
  std::unique_ptr<btRigidBody> body_;
  std::unique_ptr<btTypedConstraint> rod_;
  std::unique_ptr<btSoftBody> sheet_;
  std::unique_ptr<btVehicleRaycaster> rays_;
  std::unique_ptr<btRaycastVehicle> car_;
};

}  // namespace

WRIGGLE_PLUGIN(registry) { registry.add<Plain>("plain", "Bullet's own objects."); }
