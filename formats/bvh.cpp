#include "formats/bvh.h"

#include <fmt/format.h>

#include "formats/bytes.h"
#include "formats/plain_text.h"
#include "formats/words.h"

namespace wriggle::bvh {
namespace {

constexpr std::size_t size_limit = 256U << 20U;
constexpr std::size_t most_joints = 2000;
constexpr double most_frames = 1e6;

void expect(Words& words, std::string_view word) {
  if (lowered(words.next()) != lowered(word)) words.refuse(fmt::format("'{}'", word));
}

/// So that no sum of them overflows.
double read_value(Words& words, std::string_view expected) {
  const double value = words.number(expected);
  if (std::abs(value) > 1e12) words.refuse("a number of a sensible size");
  return value;
}

void read_channels(Words& words, Joint& joint) {
  const double count = words.number("a number of channels");
  if (count < 0 || count > 6 || count != std::floor(count)) words.refuse("0 to 6 channels");
  for (int i = 0; i < count; ++i) {
    const std::string name = lowered(words.next());
    if (name.size() != 9 || name[0] < 'x' || name[0] > 'z' ||
        !(name.ends_with("rotation") || name.ends_with("position"))) {
      words.refuse("a channel such as 'Xposition' or 'Zrotation'");
    }
    joint.channels.push_back({name.ends_with("rotation"), name[0] - 'x'});
  }
}

/// Up to its channels. A name may have spaces in it.
Joint read_joint(Words& words, int parent, bool named) {
  Joint joint{.parent = parent};
  while (!words.at_line_end() && words.peek() != "{") {
    const std::string_view word = words.next();
    if (named) joint.name += (joint.name.empty() ? "" : " ") + std::string(word);
  }
  if (named && joint.name.empty()) words.fail("a joint needs a name");
  expect(words, "{");
  expect(words, "OFFSET");
  for (int axis = 0; axis < 3; ++axis) joint.offset[axis] = read_value(words, "three numbers");
  if (named && lowered(words.peek()) == "channels") {
    words.next();
    read_channels(words, joint);
  }
  return joint;
}

std::vector<Joint> read_hierarchy(Words& words) {
  expect(words, "HIERARCHY");
  std::vector<Joint> joints;
  for (int open = -1;;) {
    const std::string word = lowered(words.next());
    if (open < 0 && word == "motion" && !joints.empty()) return joints;
    if (open >= 0 && word == "}") {
      open = joints[open].parent;
    } else if (open < 0 ? word == "root" : word == "joint" || word == "end") {
      if (joints.size() == most_joints)
        words.fail(fmt::format("{} joints are the most", most_joints));
      joints.push_back(read_joint(words, open, word != "end"));
      open = static_cast<int>(joints.size()) - 1;
    } else {
      words.refuse(open >= 0        ? "'JOINT', 'End Site' or '}'"
                   : joints.empty() ? "'ROOT'"
                                    : "'MOTION'");
    }
  }
}

/// The number after a word and a colon, however those are spaced.
double read_labelled(Words& words, std::string_view label, std::string_view expected) {
  std::string_view last = words.next();
  std::string text = lowered(last);
  if (text == label && words.peek().starts_with(':')) text += last = words.next();
  if (!text.starts_with(std::string(label) + ":")) words.refuse(expected);
  if (text.size() == label.size() + 1) return words.number(expected);
  return words.number_in(last.substr(last.find(':') + 1), expected);
}

}  // namespace

std::vector<Pose> Motion::poses(std::size_t frame) const {
  const double* next = values.data() + frame * (values.size() / frames);
  std::vector<Pose> result;
  result.reserve(joints.size());
  for (const Joint& joint : joints) {
    Pose local{joint.offset};
    for (const auto& [turns, axis] : joint.channels) {
      Vec3 about;
      about[axis] = 1;
      if (turns) local.orientation = local.orientation * rotation(about, *next * pi / 180);
      if (!turns) local.position[axis] = *next;
      ++next;
    }
    result.push_back(joint.parent < 0 ? local : result[joint.parent] * local);
  }
  return result;
}

Motion read(const std::filesystem::path& file) {
  const std::string text = decode_text(read_bytes(file, size_limit));
  Words words(text, file.string());
  Motion motion{read_hierarchy(words)};
  std::size_t channels = 0;
  for (const Joint& joint : motion.joints) channels += joint.channels.size();
  if (channels == 0) words.fail("no joint has a channel");

  const double frames = read_labelled(words, "frames", "'Frames:' and their number");
  if (frames < 1 || frames > most_frames || frames != std::floor(frames))
    words.refuse("from 1 to a million frames");
  motion.frames = static_cast<std::size_t>(frames);
  expect(words, "Frame");
  motion.frame_time = read_labelled(words, "time", "'Frame Time:' and the seconds");
  if (motion.frame_time < 1e-6 || motion.frame_time > 1e3) words.refuse("a time of 1e-6 to 1000 s");

  for (std::size_t frame = 1; frame <= motion.frames; ++frame) {
    const std::string expected =
        fmt::format("{} numbers in frame {} of {}", channels, frame, motion.frames);
    for (std::size_t i = 1; i <= channels; ++i) {
      motion.values.push_back(read_value(words, expected));
      if (words.at_line_end() == (i == channels) || words.peek().empty()) continue;
      words.fail(fmt::format("expected {}, but its line has {}", expected,
                             i == channels ? "more" : std::to_string(i)));
    }
  }
  if (!words.next().empty())
    words.fail(fmt::format("there are more than {} frames", motion.frames));
  return motion;
}

std::string to_text(const Motion& motion) {
  std::string text = "HIERARCHY\n";
  const auto out = std::back_inserter(text);
  std::vector<int> open;
  const auto close_up_to = [&](int parent) {
    for (; !open.empty() && open.back() != parent; open.pop_back()) {
      text += std::string(open.size() - 1, '\t') + "}\n";
    }
  };
  for (int index = 0; const Joint& joint : motion.joints) {
    close_up_to(joint.parent);
    const std::string indent(open.size(), '\t');
    const char* kind = joint.name.empty() ? "End Site" : joint.parent < 0 ? "ROOT " : "JOINT ";
    fmt::format_to(out, "{0}{1}{2}\n{0}{{\n{0}\tOFFSET {3:.6f} {4:.6f} {5:.6f}\n", indent, kind,
                   joint.name, joint.offset.x, joint.offset.y, joint.offset.z);
    if (!joint.name.empty()) {
      fmt::format_to(out, "{}\tCHANNELS {}", indent, joint.channels.size());
      for (const auto& [turns, axis] : joint.channels) {
        fmt::format_to(out, " {}{}", "XYZ"[axis], turns ? "rotation" : "position");
      }
      text += '\n';
    }
    open.push_back(index++);
  }
  close_up_to(-1);
  fmt::format_to(out, "MOTION\nFrames: {}\nFrame Time: {:.8f}\n", motion.frames, motion.frame_time);
  const std::size_t channels = motion.values.size() / motion.frames;
  for (std::size_t i = 0; i < motion.values.size(); ++i) {
    fmt::format_to(out, "{:.5f}{}", motion.values[i], (i + 1) % channels == 0 ? '\n' : ' ');
  }
  return text;
}

}  // namespace wriggle::bvh
