/* The current node's parameters, as its type's table describes them. With no node, the comp's own settings.
 */
#pragma once

#include "../model/editor.h"
#include "../model/param.h"
#include "file_chooser.h"

class Properties {
  public:
    Properties(Editor &shared, FileChooser &files) : editor(shared), chooser(files) {
    }

    void draw();

  private:
    void drawHeader(const Node &node);
    void drawSettings();
    void drawParam(const Node &node, const std::string &path);
    void drawRecords(const Param &param);
    void drawFields(const Node &node, const std::string &path);
    void drawNumbers(const Param &param);
    void drawSwatch(const Param &param, Numbers values);
    void drawWords(const Param &param);
    void drawPickButton(const Param &param);
    void drawMenu(const Param &param);
    void drawTextEditor();

    Editor &editor;
    FileChooser &chooser;

    /* The parameter that is being typed in a popup, as an expression or as YAML. */
    struct {
        std::string node, path, text;
        bool expression, opening;
    } typing = {};
};
