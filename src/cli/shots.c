/* What the commands do alike with a shot list. */
#include "cli.h"

const CliOption cli_shots = {"shots", "FILE", "Do it for each row of this shot list, which is CSV or JSON."};
const CliOption cli_shot_cell = {"shot-cell", "NAME=TEXT",
                                 "A cell of one row that replaces the list's rows. May be repeated."};

PrStatus cliLoadShots(const CliArguments *arguments, PrShotList **list, PrError *error) {
    PrCompDesc comp = cliCompDesc(arguments);
    CliTexts cells = cliValues(arguments, &cli_shot_cell);
    return prShotListLoad(&comp, cliValue(arguments, &cli_shots), cells.items, cells.count, list, error);
}

int cliShotStatus(const PrShot *shot) {
    return shot->check ? cliExitStatus(shot->outcome.status) : cliLoadStatus(shot->outcome.status);
}

int cliShotsStatus(const PrShotList *list) {
    size_t bad = 0, wrong = 0;
    for (size_t i = 0; i < list->count; i++) {
        bad += cliShotStatus(list->shots[i]) != CLI_OK;
        wrong += cliShotStatus(list->shots[i]) == CLI_WRONG;
    }
    return wrong == list->count ? CLI_WRONG : bad ? CLI_FAILED : CLI_OK;
}
