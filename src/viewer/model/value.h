/* A copy of a value as it is typed in a comp, which can be changed and spelled as YAML again. */
#pragma once

#include <string>
#include <vector>

#include <prism/pr_document.h>

std::string numberText(double number);

/* Doubles each $, so that no part of the text is taken for a variable. */
std::string withoutVariables(const std::string &text);

/* For the C interface. They last as long as `texts` does not change. */
std::vector<const char *> pointersTo(const std::vector<std::string> &texts);

struct Value {
    enum Kind { NONE, SCALAR, LIST, MAP } kind = NONE;
    std::string key; /* of an entry of a map */
    std::string text;
    std::vector<Value> items;

    Value() = default;
    explicit Value(const PrDocumentValue &value);
    static Value ofText(std::string text);
    static Value ofNumber(double number);
    static Value ofNumbers(const std::vector<double> &numbers);
    static Value ofItems(Kind kind, std::vector<Value> items = {});

    explicit operator bool() const {
        return kind != NONE;
    }

    /* Keys ignore letter case. What is not there is a value of the kind NONE. */
    const Value &operator[](const char *name) const;
    const Value &item(size_t index) const;
    void put(const std::string &name, Value value);

    double number() const; /* NaN unless it is one */
    std::string yaml() const;
};
