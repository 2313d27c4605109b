/* Dear ImGui's widgets, dressed in the ways that several panels need. */
#pragma once

#include <functional>
#include <string>

#include "landmarks.h"
#include "theme.h"

enum class Icon { FIRST, BACK, REVERSE, STOP, PLAY, FORWARD, LAST, KEY, PICK, FOLDER, PLUS, CROSS };

void drawIcon(Icon icon, ImVec2 middle, ImU32 color);
void drawDiamond(ImDrawList *list, ImVec2 middle, float radius, ImU32 color);

/* `name` is its ID and its landmark. */
bool iconButton(const std::string &name, Icon icon, const char *tip, ImU32 color = color::text);
bool toggleButton(const char *label, bool on, const char *tip);
void tooltip(const std::string &text); /* of the last item */

/* Gives true, and the new `text`, once the typing is over. */
bool textField(const std::string &name, std::string *text, const char *hint = "");

bool menuItem(const char *label, const char *shortcut = nullptr, bool enabled = true, bool ticked = false);
bool keyPressed(ImGuiKey key);

bool beginPopup(const char *name); /* that Esc closes */
void closeOnEscape();              /* the popup or menu that is being filled */

/* Runs `fill` in a child window that takes up `box`. */
void pane(const char *name, Box box, bool scrolls, const std::function<void()> &fill);

/* An unseen button for any of the mouse's buttons. Of those that overlap, the first gets the mouse. */
void surface(const std::string &name, Box box);

void centeredText(ImDrawList *list, ImVec2 middle, ImU32 color, const std::string &text);

/* The first of 1, 2, 5, 10... times a power of ten that is at least `least`. */
double roundStep(double least);
