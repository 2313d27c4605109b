/* Random graphs, against a model that compares every pass with every other. */
#include "plan/pr_planner.h"
#include "support/test_random.h"

#include "graphs.h"

enum { GRAPHS = 6000, MAX_PASSES = 24, MAX_RESOURCES = 20, MIPS = 3 };

typedef struct Resource {
    PrTextureDesc texture; /* a buffer has only a width, which is its size */
    bool buffer, imported, exported;
} Resource;

typedef struct Use {
    PrAccess access;
    bool discard;
    PrRhiRange range;
} Use;

typedef struct Pass {
    Use uses[MAX_RESOURCES];
    bool side_effect;
} Pass;

static Resource resources[MAX_RESOURCES];
static Pass passes[MAX_PASSES];
static uint32_t resource_count, pass_count, seed;

#define EACH_PASS(p) for (uint32_t p = 0; (p) < pass_count; (p)++)         /* NOLINT: a name */
#define EACH_RESOURCE(r) for (uint32_t r = 0; (r) < resource_count; (r)++) /* NOLINT: a name */
#define check(condition) ((condition) ? (void)0 : failGraph(#condition))

static void failGraph(const char *condition) {
    fail_msg("graph %u: %s", seed, condition);
}

/* ---- Making graphs ---- */

static Use randomUse(const Resource *resource, bool write, bool written) {
    const PrAccess reading[] = {resource->buffer ? PR_ACCESS_UNIFORM : PR_ACCESS_SAMPLED,
                                PR_ACCESS_STORAGE_READ, PR_ACCESS_COPY_SOURCE};
    const PrAccess writing[] = {PR_ACCESS_STORAGE_WRITE, PR_ACCESS_COPY_DESTINATION,
                                PR_ACCESS_STORAGE_READ | PR_ACCESS_STORAGE_WRITE};
    Use use = {write ? writing[randomBelow(2 + written)] : reading[randomBelow(3)], write && randomBelow(2)};
    if (resource->texture.mips == MIPS && randomBelow(2))
        use.range = (PrRhiRange){randomBelow(MIPS), 1};
    return use;
}

/* Sound as generated; a swap of two passes may then give it a cycle. */
static void generate(void) {
    random_state = seed;
    resource_count = 1 + randomBelow(MAX_RESOURCES);
    pass_count = 1 + randomBelow(MAX_PASSES);
    bool written[MAX_RESOURCES];
    EACH_RESOURCE (r) {
        bool buffer = !randomBelow(4);
        resources[r] =
            (Resource){{.width = 4 + 4 * randomBelow(6), 1, .mips = buffer || randomBelow(3) ? 1 : MIPS},
                       buffer,
                       .imported = written[r] = !randomBelow(8)};
    }
    EACH_PASS (p) {
        passes[p] = (Pass){.side_effect = !randomBelow(5)};
        for (uint32_t n = randomBelow(4), r; n--;)
            if (written[r = randomBelow(resource_count)])
                passes[p].uses[r] = randomUse(&resources[r], false, true);
        for (uint32_t n = randomBelow(3), r; n--; written[r] = true) {
            r = randomBelow(resource_count);
            passes[p].uses[r] = randomUse(&resources[r], true, written[r]);
        }
    }
    EACH_RESOURCE (r)
        resources[r].exported = written[r] && !randomBelow(6);
    for (uint32_t n = randomBelow(3); n--;) {
        Pass *a = &passes[randomBelow(pass_count)], *b = &passes[randomBelow(pass_count)], held = *a;
        *a = *b;
        *b = held;
    }
}

static PrResourceHandle declareResource(const Resource *resource) {
    static PrAccess initial = PR_ACCESS_COPY_SOURCE;
    uint32_t size = resource->texture.width;
    if (resource->buffer)
        return resource->imported
                   ? prFrameGraphImportBuffer(graph, "", &(PrBufferImport){NULL, &initial, size})
                   : prFrameGraphCreateBuffer(graph, "", &(PrBufferDesc){size});
    return resource->imported
               ? prFrameGraphImportTexture(graph, "", &(PrTextureImport){NULL, &initial, resource->texture})
               : prFrameGraphCreateTexture(graph, "", &resource->texture);
}

static PrPlan *declare(PrFrameGraphDesc desc) {
    PrPlan *plan = newGraph(desc);
    PrResourceHandle handles[MAX_RESOURCES];
    EACH_RESOURCE (r) {
        handles[r] = declareResource(&resources[r]);
        if (resources[r].exported)
            prFrameGraphExport(graph, handles[r], PR_ACCESS_COPY_SOURCE);
    }
    EACH_PASS (p) {
        PrPassDesc pass = {numbered("pass", p), .side_effect = passes[p].side_effect};
        PrPassAccess *read = pass.reads, *write = pass.writes;
        EACH_RESOURCE (r) {
            Use use = passes[p].uses[r];
            if (use.access)
                *(use.access & PR_ACCESS_ANY_WRITE ? write++ : read++) =
                    (PrPassAccess){handles[r], use.access, use.range, use.discard};
        }
        prFrameGraphAddPass(graph, &pass);
    }
    return plan;
}

/* ---- The model ---- */

static bool reads(uint32_t p, uint32_t r) {
    return passes[p].uses[r].access & ~(PrAccess)PR_ACCESS_ANY_WRITE;
}

static bool writes(uint32_t p, uint32_t r) {
    return passes[p].uses[r].access & PR_ACCESS_ANY_WRITE;
}

static uint32_t writerBefore(uint32_t p, uint32_t r) {
    while (p-- && !writes(p, r))
        continue;
    return p;
}

/* The pass whose version of r this one reads. */
static uint32_t sourceOf(uint32_t p, uint32_t r) {
    uint32_t earlier = writerBefore(p, r), last = writerBefore(pass_count, r);
    if (!reads(p, r) || last == PR_NEVER)
        return PR_NEVER;
    bool sees_contents = resources[r].imported && writerBefore(last, r) != PR_NEVER;
    return earlier != PR_NEVER || sees_contents || last == p ? earlier : last;
}

static bool mustPrecede(uint32_t a, uint32_t b) {
    EACH_RESOURCE (r) {
        bool reads_older = reads(a, r) && (sourceOf(a, r) == PR_NEVER || sourceOf(a, r) < a);
        if (sourceOf(b, r) == a || (a < b && writes(b, r) && (writes(a, r) || reads_older)))
            return true;
    }
    return false;
}

/* Kahn's order, which leaves passes out if there is a cycle. */
static uint32_t modelOrder(uint32_t order[MAX_PASSES]) {
    uint32_t waiting[MAX_PASSES] = {0}, count = 0;
    EACH_PASS (b) {
        EACH_PASS (a)
            waiting[b] += mustPrecede(a, b);
        if (!waiting[b])
            order[count++] = b;
    }
    for (uint32_t i = 0; i < count; i++)
        EACH_PASS (b)
            if (mustPrecede(order[i], b) && !--waiting[b])
                order[count++] = b;
    return count;
}

static bool readsUnwritten(void) {
    EACH_PASS (p)
        EACH_RESOURCE (r)
            if (reads(p, r) && !resources[r].imported && sourceOf(p, r) == PR_NEVER)
                return true;
    return false;
}

static bool isNeeded(uint32_t p, const bool runs[MAX_PASSES]) {
    EACH_RESOURCE (r) {
        if (resources[r].exported && writerBefore(pass_count, r) == p)
            return true;
        EACH_PASS (q) {
            Use use = passes[q].uses[r];
            bool builds_on = writes(q, r) && (!use.discard || use.range.mip_count) && writerBefore(q, r) == p;
            if (runs[q] && (builds_on || sourceOf(q, r) == p))
                return true;
        }
    }
    return passes[p].side_effect;
}

/* ---- Comparing ---- */

static void checkDependencies(PrPlan *plan) {
    const PrDependency *list;
    size_t count, n = 0;
    assert_ok(prPlanDependencies(plan, &list, &count, &error));
    EACH_PASS (p)
        EACH_RESOURCE (r) {
            if (sourceOf(p, r) != PR_NEVER)
                check(n < count && !memcmp(&list[n++], &(PrDependency){sourceOf(p, r), p, r}, sizeof *list));
        }
    check(n == count);
}

static void checkHazards(PrPlan *plan) {
    const PrHazard *list;
    size_t count, n = 0;
    assert_ok(prPlanHazards(plan, &list, &count, &error));
    EACH_PASS (a)
        EACH_PASS (b) {
            for (PrHazardKind kind = PR_HAZARD_RAW; a < b && kind <= PR_HAZARD_WAW; kind++)
                EACH_RESOURCE (r) {
                    if ((kind == PR_HAZARD_WAR ? reads : writes)(a, r) &&
                        (kind == PR_HAZARD_RAW ? reads : writes)(b, r))
                        check(n < count && !memcmp(&list[n++], &(PrHazard){a, b, r, kind}, sizeof *list));
                }
        }
    check(n == count);
}

static void checkTurns(const PrPlan *plan, const uint32_t *legal) {
    bool runs[MAX_PASSES] = {0};
    uint32_t running = 0;
    for (uint32_t i = pass_count; i--;)
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the order has every pass */
        running += runs[legal[i]] = isNeeded(legal[i], runs);
    check(plan->turn_count == running && plan->summary.culled_passes == pass_count - running);
    for (uint32_t s = 0; s < running; s++) {
        check(runs[plan->turns[s].pass]);
        for (uint32_t t = s + 1; t < running; t++)
            check(plan->turns[s].pass != plan->turns[t].pass &&
                  !mustPrecede(plan->turns[t].pass, plan->turns[s].pass));
    }
}

static bool isAlive(const PrPlan *plan, uint32_t r, uint32_t turn) {
    bool begun = false, ends_later = false;
    for (uint32_t s = 0; s < plan->turn_count; s++) {
        begun |= s <= turn && passes[plan->turns[s].pass].uses[r].access;
        ends_later |= s >= turn && passes[plan->turns[s].pass].uses[r].access;
    }
    return begun && ends_later && !resources[r].imported && !resources[r].exported;
}

static uint64_t bytesOf(uint32_t r) {
    return resources[r].buffer ? resources[r].texture.width : prTextureDescBytes(&resources[r].texture);
}

static void checkMemory(const PrPlan *plan) {
    uint64_t floor = 0;
    for (uint32_t turn = 0; turn < plan->turn_count; turn++) {
        uint64_t starts[MAX_RESOURCES], ends[MAX_RESOURCES], alive = 0;
        EACH_RESOURCE (r) {
            starts[r] = isAlive(plan, r, turn) ? plan->places[r].offset : 0;
            ends[r] = isAlive(plan, r, turn) ? starts[r] + bytesOf(r) : 0;
            alive += ends[r] - starts[r];
            check(ends[r] <= plan->summary.bytes_allocated);
            for (uint32_t other = 0; other < r; other++)
                check(ends[other] <= starts[r] || ends[r] <= starts[other]);
        }
        floor = PR_MAX(floor, alive);
    }
    check(plan->summary.bytes_floor == floor);
    check(plan->summary.bytes_allocated <= plan->summary.bytes_without_reuse);
}

/* A mip needs a barrier after a write, and before any access that its last barrier did not name. That
 * barrier starts from where the last one ended, so every hazard has one between its passes. */
static void checkBarriers(const PrPlan *plan, uint32_t r, uint32_t mip) {
    PrAccess state = resources[r].imported ? PR_ACCESS_COPY_SOURCE : PR_ACCESS_NONE;
    for (const PrPlanTurn *turn = plan->turns; turn <= plan->turns + plan->turn_count; turn++) {
        bool closing = turn->pass == PR_NEVER;
        Use use =
            closing ? (Use){resources[r].exported ? PR_ACCESS_COPY_SOURCE : 0} : passes[turn->pass].uses[r];
        PrAccess wanted = use.range.mip_count && use.range.mip != mip ? PR_ACCESS_NONE : use.access;
        bool needed = wanted && (state & PR_ACCESS_ANY_WRITE || state != wanted);
        bool new_buffer = resources[r].buffer && resources[r].exported && !state;
        uint32_t found = 0;
        for (uint32_t b = 0; b < turn->barrier_count; b++) {
            PrPlanBarrier barrier = plan->barriers.items[turn->first_barrier + b];
            if (barrier.resource != r || mip < barrier.part.mip ||
                mip >= barrier.part.mip + barrier.part.mip_count)
                continue;
            check(barrier.before == state && (barrier.after == wanted || (closing && !wanted)));
            wanted = barrier.after;
            found++;
        }
        /* An import's mips are brought to one state at the end. */
        check(found == (needed && !new_buffer) || (found == 1 && closing && resources[r].imported));
        state = wanted ? wanted : state;
    }
    if (resources[r].imported)
        check(plan->places[r].last_access == state);
}

/* Gives the floor. */
static uint64_t checkCompiled(PrFrameGraphDesc desc, const uint32_t *legal) {
    const PrPlan *plan = declare(desc);
    check(prFrameGraphCompile(graph, NULL) == PR_OK);
    checkTurns(plan, legal);
    checkMemory(plan);
    EACH_RESOURCE (r) {
        for (uint32_t mip = 0; mip < resources[r].texture.mips; mip++)
            checkBarriers(plan, r, mip);
    }
    return plan->summary.bytes_floor;
}

TEST(randomGraphsMatchTheModel) {
    uint32_t cycles = 0, compiled = 0, improved = 0;
    for (seed = 0; seed < GRAPHS; seed++) {
        generate();
        const PrFrameGraphDesc declared = {.schedule = PR_SCHEDULE_DECLARED, .no_aliasing = seed % 2};
        PrPlan *plan = declare(declared);
        checkDependencies(plan);
        checkHazards(plan);
        uint32_t wanted[MAX_PASSES];
        if (modelOrder(wanted) < pass_count) {
            check(prFrameGraphCompile(graph, NULL) == PR_ERROR_CYCLE);
            cycles++;
            continue;
        }
        const uint32_t *order;
        size_t count;
        assert_ok(prPlanOrder(plan, &order, &count, &error));
        check(count == pass_count && !memcmp(order, wanted, count * sizeof *order));
        if (readsUnwritten()) {
            check(prFrameGraphCompile(graph, NULL) == PR_ERROR_INVALID_DESCRIPTION);
            continue;
        }
        uint64_t declared_peak = checkCompiled(declared, wanted);
        uint64_t memory_peak =
            checkCompiled((PrFrameGraphDesc){.no_aliasing = !declared.no_aliasing}, wanted);
        check(memory_peak <= declared_peak);
        improved += memory_peak < declared_peak;
        compiled++;
    }
    /* The generator reaches each outcome often. */
    assert_in_range(cycles, GRAPHS / 20, GRAPHS);
    assert_in_range(compiled, GRAPHS / 2, GRAPHS);
    assert_in_range(improved, GRAPHS / 50, GRAPHS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(randomGraphsMatchTheModel)};
    return cmocka_run_group_tests(tests, NULL, destroyGraph);
}
