/* Walks a typed value beside the flat list of its numbers. */
#include "param.h"

#include <functional>
#include <iterator>
#include <sstream>

static bool getState(const Comp &comp, const Node &node, const std::string &path, double frame,
                     PrParamState *state) {
    const PrNode *built = comp.graph ? prGraphFindNode(comp.graph.get(), node.name.c_str()) : nullptr;
    return built && prGraphGetNode(comp.graph.get(), built, path.c_str(), frame, state, nullptr) == PR_OK;
}

Numbers numbersAt(const Comp &comp, const Node &node, const std::string &path, double frame) {
    PrParamState state;
    return getState(comp, node, path, frame, &state) ? Numbers(state.numbers, state.numbers + state.count)
                                                     : Numbers();
}

static PrParamInfo infoOf(PrNodeType type, const std::string &path) {
    size_t dot = path.rfind('.');
    PrParamInfo info;
    for (size_t i = 0;
         dot == std::string::npos ? prNodeTypeParamInfo(type, i, &info)
                                  : prNodeTypeFieldInfo(type, path.substr(0, dot).c_str(), i, &info);
         i++)
        if (path.substr(dot + 1) == info.name)
            return info;
    return {"", "", PR_PARAM_NUMBERS, false, false, nullptr, -INFINITY, INFINITY};
}

Param::Param(Comp &owner, const Node &of, std::string key, double at)
    : comp(owner), node(of), path(std::move(key)), frame(at), info(infoOf(node.type, path)),
      typed(comp.get(node.name, path)) {
    if (getState(comp, node, path, frame, &state))
        numbers.assign(state.numbers, state.numbers + state.count);
}

/* A default of one number is also that of alpha. */
static double defaultAlpha(const PrParamInfo &info) {
    std::istringstream initial(info.initial ? info.initial : "");
    Numbers numbers(std::istream_iterator<double>(initial), {});
    return numbers.size() == 1 || numbers.size() == 4 ? numbers.back() : 1;
}

Value Param::spelled(const Numbers &values) const {
    Numbers shown = values;
    if (info.type == PR_PARAM_COLOR && shown.size() == 4 && shown[3] == defaultAlpha(info))
        shown.pop_back();
    bool alike =
        !shown.empty() && shown.size() < 4 && std::equal(shown.begin() + 1, shown.end(), shown.begin());
    if (alike && info.type != PR_PARAM_NUMBERS && !(info.type == PR_PARAM_PAIR && typed.kind == Value::LIST))
        return Value::ofNumber(shown[0]);
    if (!info.row || shown.size() % info.row)
        return Value::ofNumbers(shown);
    Value rows = Value::ofItems(Value::LIST);
    for (auto first = shown.begin(); first != shown.end(); first += long(info.row))
        rows.items.push_back(Value::ofNumbers({first, first + long(info.row)}));
    return rows;
}

/* A leaf is a part of a value that is no list: it stands for `count` of the numbers, from `first` on. */
using Visit = std::function<void(Value &leaf, size_t first, size_t count)>;

static void eachLeaf(Value &value, size_t first, size_t count, size_t row, const Visit &visit) {
    if (value.kind != Value::LIST)
        return visit(value, first, count);
    size_t width = row && value.items.size() * row == count ? row : 1;
    for (size_t i = 0; i < value.items.size() && (i + 1) * width <= count; i++)
        eachLeaf(value.items[i], first + i * width, width, 0, visit);
}

double frameOf(const Value &entry) {
    return Value::ofText(entry.key).number();
}

const Value &entryAt(const Value &animation, const char *map, double frame) {
    const std::vector<Value> &entries = animation[map].items;
    auto found =
        std::find_if(entries.begin(), entries.end(), [&](const Value &it) { return frameOf(it) == frame; });
    return animation[map].item(found - entries.begin());
}

void setEntry(Value &animation, const char *map, double frame, Value value) {
    std::vector<Value> entries = animation[map].items;
    auto same =
        std::find_if(entries.begin(), entries.end(), [&](const Value &it) { return frameOf(it) == frame; });
    auto later =
        std::find_if(entries.begin(), entries.end(), [&](const Value &it) { return frameOf(it) > frame; });
    value.key = same == entries.end() ? numberText(frame) : same->key;
    if (value && same != entries.end())
        *same = std::move(value);
    else if (value)
        entries.insert(later, std::move(value));
    else if (same != entries.end())
        entries.erase(same);
    animation.put(map, Value::ofItems(Value::MAP, entries));
    if (entries.empty())
        animation.items.erase(animation.items.begin() + (&animation[map] - animation.items.data()));
}

static Drive driveOf(const Value &leaf, double frame) {
    if (entryAt(leaf, "keys", frame))
        return Drive::KEYED;
    if (leaf["keys"])
        return Drive::ANIMATED;
    return leaf["expr"] || leaf.text.find("${") != std::string::npos ? Drive::FORMULA : Drive::PLAIN;
}

Drive Param::drive(size_t element) const {
    Drive found = Drive::PLAIN;
    Value copy = typed;
    eachLeaf(copy, 0, std::max<size_t>(numbers.size(), 1), info.row,
             [&](Value &leaf, size_t first, size_t count) {
                 if (element >= first && element < first + count)
                     found = driveOf(leaf, frame);
             });
    return found;
}

Drive Param::drive() const {
    Drive strongest = Drive::PLAIN;
    Value copy = typed;
    eachLeaf(copy, 0, std::max<size_t>(numbers.size(), 1), info.row,
             [&](Value &leaf, size_t, size_t) { strongest = std::max(strongest, driveOf(leaf, frame)); });
    return strongest;
}

/* The numbers of one leaf, as a comp spells them. */
static Value partOf(const Param &param, const Numbers &values, size_t first, size_t count) {
    if (count == values.size() && param.typed.kind != Value::LIST)
        return param.spelled(values);
    auto start = values.begin() + long(first);
    return count == 1 ? Value::ofNumber(*start) : Value::ofNumbers({start, start + long(count)});
}

void Param::set(const Numbers &wanted) const {
    if (wanted == numbers)
        return;
    if (wanted.size() != numbers.size() || (typed.items.empty() && drive() == Drive::PLAIN)) {
        comp.set(node.name, path, spelled(wanted));
        return;
    }
    Value changed = typed;
    if (changed.kind == Value::LIST && changed.items.size() == 3 && wanted.size() == 4 &&
        wanted[3] != numbers[3])
        changed.items.push_back(Value::ofNumber(wanted[3]));
    eachLeaf(changed, 0, wanted.size(), info.row, [&](Value &leaf, size_t first, size_t count) {
        Drive how = driveOf(leaf, frame);
        if (std::equal(&wanted[first], &wanted[first] + count, &numbers[first]))
            return;
        if (how == Drive::FORMULA)
            comp.complaint = path + " comes from an expression or a variable: right-click it to change that.";
        else if (how == Drive::PLAIN)
            leaf = partOf(*this, wanted, first, count);
        else
            setEntry(leaf, "keys", frame, partOf(*this, wanted, first, count));
    });
    comp.set(node.name, path, changed);
}

void Param::setKey() const {
    if (numbers.empty())
        return;
    Value changed = typed;
    if (drive() == Drive::PLAIN && info.type != PR_PARAM_NUMBERS) {
        setEntry(changed = Value(), "keys", frame, spelled(numbers));
    } else {
        eachLeaf(changed, 0, numbers.size(), info.row, [&](Value &leaf, size_t first, size_t count) {
            Drive how = driveOf(leaf, frame);
            if (how != Drive::FORMULA)
                setEntry(how == Drive::PLAIN ? leaf = Value() : leaf, "keys", frame,
                         partOf(*this, numbers, first, count));
        });
    }
    comp.set(node.name, path, changed);
}

void Param::removeKey() const {
    Value changed = typed;
    eachLeaf(changed, 0, numbers.size(), info.row, [&](Value &leaf, size_t first, size_t count) {
        if (driveOf(leaf, frame) != Drive::KEYED)
            return;
        setEntry(leaf, "keys", frame, {});
        setEntry(leaf, "tangents", frame, {});
        if (!leaf["keys"])
            leaf = partOf(*this, numbers, first, count);
    });
    comp.set(node.name, path, changed);
}

void Param::removeAnimation() const {
    comp.set(node.name, path, numbers.empty() ? Value() : spelled(numbers));
}

static void findAnimations(const Value &value, const std::string &path, std::vector<Animation> &found) {
    if (value["keys"].kind == Value::MAP)
        return found.push_back({path, &value});
    for (size_t i = 0; i < value.items.size(); i++)
        findAnimations(value.items[i],
                       path + (path.empty() ? "" : ".") +
                           (value.kind == Value::MAP ? value.items[i].key : std::to_string(i)),
                       found);
}

std::vector<Animation> animationsOf(const Node &node) {
    std::vector<Animation> found;
    findAnimations(node.body, "", found);
    return found;
}
