/* A parameter of a node at one frame, or a part of one: its numbers, and how to change them without undoing
 * the way they are typed. A number that has keys gets a key, and one that has an expression is left alone. */
#pragma once

#include "comp.h"

using Numbers = std::vector<double>;

enum class Drive { PLAIN, ANIMATED, KEYED /* at this frame */, FORMULA /* an expression or a variable */ };

class Param {
  public:
    /* `key` is a path, such as "gain" or "shapes.0.points.2.at". */
    Param(Comp &owner, const Node &of, std::string key, double at);

    Drive drive(size_t element) const;
    Drive drive() const; /* the strongest of all */

    void set(const Numbers &wanted) const;
    void setKey() const;
    void removeKey() const;
    void removeAnimation() const;

    /* Its numbers as a comp spells them, in short where it can. */
    Value spelled(const Numbers &values) const;

    Comp &comp;
    const Node &node;
    std::string path;
    double frame;
    PrParamInfo info = {};
    Value typed;
    PrParamState state = {};
    Numbers numbers; /* none if it has no value */
};

/* A place in a node where there are keys, and the value there: a map with "keys". */
struct Animation {
    std::string path;
    const Value *value;
};

std::vector<Animation> animationsOf(const Node &node);

/* An animation's "keys" and "tangents" are maps by frame. Setting NONE removes an entry, and a map with it.
 */
double frameOf(const Value &entry);
const Value &entryAt(const Value &animation, const char *map, double frame);
void setEntry(Value &animation, const char *map, double frame, Value value);

/* Reads a part of a node from the comp's graph. It gives no numbers if that fails. */
Numbers numbersAt(const Comp &comp, const Node &node, const std::string &path, double frame);
