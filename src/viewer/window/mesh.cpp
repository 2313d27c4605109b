/* A picture is a rectangle whose texture ID points at its CanvasDraw. Everything else has the ID NULL. */
#include "mesh.h"

#include <cstring>
#include <deque>
#include <vector>

#include "theme.h"

static_assert(sizeof(ImDrawVert) == DRAW_VERTEX_WORDS * sizeof(uint32_t));

static std::deque<CanvasDraw> pictures;

void drawPicture(Box covered, Box box, const PrFrame &encoded, const PrFrame *linear,
                 const PictureStyle &style) {
    if (covered.size().x <= 0 || covered.size().y <= 0)
        return;
    PrRect rect = encoded.pixels.rect;
    bool empty = rect.x1 <= rect.x0 || rect.y1 <= rect.y0;
    float width = empty ? 0 : float(rect.x1 - rect.x0), height = empty ? 0 : float(rect.y1 - rect.y0);
    Box behind = style.backdrop;
    DrawConstants constants = {
        {},
        {box.min.x, box.min.y, empty ? 1 : width / box.size().x, empty ? 1 : height / box.size().y},
        {behind.min.x, behind.min.y, behind.max.x, behind.max.y},
        {0, 0, width, height},
        1 / style.gamma,
        style.checker ? pt(10) : 0,
        linear ? style.flags : style.flags & ~DRAW_MARK_NON_FINITE,
    };
    pictures.push_back({constants,
                        0,
                        true,
                        {empty ? nullptr : encoded.texture, linear && !empty ? linear->texture : nullptr}});
    ImGui::GetWindowDrawList()->AddImage(&pictures.back(), covered.min, covered.max);
}

void clearPictures() {
    pictures.clear();
}

PrStatus showDrawing(Canvas *canvas, const ImDrawData &drawing, PrError *error) {
    std::vector<ImDrawVert> vertices;
    std::vector<uint32_t> indices;
    std::vector<CanvasDraw> draws;
    vertices.reserve(drawing.TotalVtxCount);
    indices.reserve(drawing.TotalIdxCount);
    for (int i = 0; i < drawing.CmdListsCount; i++) {
        const ImDrawList &list = *drawing.CmdLists[i];
        for (const ImDrawCmd &command : list.CmdBuffer) {
            CanvasDraw draw =
                command.TextureId ? *static_cast<CanvasDraw *>(command.TextureId) : CanvasDraw{};
            memcpy(draw.constants.clip, &command.ClipRect, sizeof draw.constants.clip);
            draw.constants.first_index = int(indices.size());
            draw.index_count = command.ElemCount;
            for (unsigned k = 0; k < command.ElemCount; k++)
                indices.push_back(vertices.size() + command.VtxOffset +
                                  list.IdxBuffer.Data[command.IdxOffset + k]);
            if (draw.index_count)
                draws.push_back(draw);
        }
        vertices.insert(vertices.end(), list.VtxBuffer.begin(), list.VtxBuffer.end());
    }
    ImVec4 panel = ImGui::ColorConvertU32ToFloat4(color::panel);
    CanvasMesh mesh = {vertices.data(),
                       vertices.size(),
                       indices.data(),
                       indices.size(),
                       draws.data(),
                       draws.size(),
                       {panel.x, panel.y, panel.z, 1}};
    return canvasShow(canvas, uint32_t(drawing.DisplaySize.x), uint32_t(drawing.DisplaySize.y), &mesh, error);
}
