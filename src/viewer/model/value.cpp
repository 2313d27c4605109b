/* Copies, searches and spells values. */
#include "value.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>

static const Value nothing;

std::string numberText(double number) {
    char text[32];
    snprintf(text, sizeof text, "%.10g", number + 0.0);
    return text;
}

std::string withoutVariables(const std::string &text) {
    std::string escaped;
    for (char c : text)
        escaped.append(c == '$' ? 2 : 1, c);
    return escaped;
}

std::vector<const char *> pointersTo(const std::vector<std::string> &texts) {
    std::vector<const char *> pointers;
    pointers.reserve(texts.size());
    for (const std::string &text : texts)
        pointers.push_back(text.c_str());
    return pointers;
}

Value::Value(const PrDocumentValue &value)
    : kind(value.list   ? LIST
           : value.map  ? MAP
           : value.text ? SCALAR
                        : NONE),
      key(value.key ? value.key : ""), text(value.text ? value.text : "") {
    PrDocumentValue child;
    for (size_t i = 0; prDocumentItem(&value, i, &child); i++)
        items.emplace_back(child);
}

Value Value::ofText(std::string text) {
    Value value = ofItems(SCALAR);
    value.text = std::move(text);
    return value;
}

Value Value::ofNumber(double number) {
    return ofText(numberText(number));
}

Value Value::ofNumbers(const std::vector<double> &numbers) {
    Value list = ofItems(LIST);
    for (double number : numbers)
        list.items.push_back(ofNumber(number));
    return list;
}

Value Value::ofItems(Kind kind, std::vector<Value> items) {
    Value value;
    value.kind = kind;
    value.items = std::move(items);
    return value;
}

const Value &Value::operator[](const char *name) const {
    for (const Value &entry : items)
        if (strcasecmp(entry.key.c_str(), name) == 0)
            return entry;
    return nothing;
}

const Value &Value::item(size_t index) const {
    return index < items.size() ? items[index] : nothing;
}

void Value::put(const std::string &name, Value value) {
    const Value &old = (*this)[name.c_str()];
    kind = MAP;
    value.key = &old == &nothing ? name : old.key;
    (&old == &nothing ? items.emplace_back() : items[&old - items.data()]) = std::move(value);
}

double Value::number() const {
    char *end;
    double parsed = strtod(text.c_str(), &end);
    return text.empty() || *end ? NAN : parsed;
}

static std::string scalarYaml(const std::string &text) {
    auto plain = [](unsigned char c) { return isalnum(c) || strchr("_.+-/", c); };
    if (!text.empty() && text != "-" && strcasecmp(text.c_str(), "null") != 0 &&
        std::all_of(text.begin(), text.end(), plain))
        return text;
    std::string quoted = "\"";
    for (unsigned char c : text) {
        char escape[8];
        snprintf(escape, sizeof escape, c < ' ' ? "\\x%02x" : c == '"' || c == '\\' ? "\\%c" : "%c", c);
        quoted += escape;
    }
    return quoted + '"';
}

std::string Value::yaml() const {
    if (kind == NONE || kind == SCALAR)
        return kind == NONE ? "null" : scalarYaml(text);
    std::string all;
    for (const Value &child : items)
        all += (all.empty() ? "" : ", ") + (kind == MAP ? scalarYaml(child.key) + ": " : "") + child.yaml();
    return kind == MAP ? '{' + all + '}' : '[' + all + ']';
}
