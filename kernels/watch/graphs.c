/* A graph is watched as one launch of all its kernels, followed by all of its copies. */
#include "kernels/watch/watch.h"

typedef struct {
    CUgraphExec executable;
    CUgraph clone; /* owns the parameters, since the program may destroy its own graph */
    kernel_call *calls;
    memory_copy *copies;
    size_t call_count, copy_count;
    bool calls_host;
} known_graph;

static known_graph *graphs;
static size_t graph_count;

static void add_nodes(known_graph *g, CUgraph graph) {
    size_t count = 0;
    cuGraphGetNodes(graph, NULL, &count);
    CUgraphNode *nodes = watch_checked(calloc(count + 1, sizeof(CUgraphNode)));
    if (count > 0)
        cuGraphGetNodes(graph, nodes, &count);
    for (size_t i = 0; i < count; i++) {
        CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
        CUDA_KERNEL_NODE_PARAMS p;
        CUDA_MEMCPY3D rows;
        CUgraph child;
        cuGraphNodeGetType(nodes[i], &type);
        g->calls_host |= type == CU_GRAPH_NODE_TYPE_HOST;
        if (type == CU_GRAPH_NODE_TYPE_MEMCPY && !cuGraphMemcpyNodeGetParams(nodes[i], &rows))
            *WATCH_APPEND(g->copies, g->copy_count) = copy_of_rows(&rows, true);
        if (type == CU_GRAPH_NODE_TYPE_KERNEL && !cuGraphKernelNodeGetParams(nodes[i], &p))
            *WATCH_APPEND(g->calls, g->call_count) =
                kernel_call_of(p.func ? p.func : (CUfunction)p.kern, NULL, p.kernelParams, p.extra);
        if (type == CU_GRAPH_NODE_TYPE_GRAPH && !cuGraphChildGraphNodeGetGraph(nodes[i], &child))
            add_nodes(g, child);
    }
    free(nodes);
}

static known_graph *find(CUgraphExec executable) {
    for (known_graph *g = graphs; g < graphs + graph_count; g++)
        if (g->executable == executable)
            return g;
    return NULL;
}

void graph_instantiated(CUgraphExec executable, CUgraph graph) {
    known_graph *g = find(executable);
    if (g && g->clone)
        cuGraphDestroy(g->clone);
    if (g)
        free(g->calls), free(g->copies);
    else
        g = WATCH_APPEND(graphs, graph_count);
    *g = (known_graph){.executable = executable};
    if (cuGraphClone(&g->clone, graph) == CUDA_SUCCESS)
        add_nodes(g, g->clone);
    else
        job_log(LOG_UNSEEN, "a graph that allocates memory or has conditions");
    if (g->calls_host && g->call_count > 1)
        job_log(LOG_UNSEEN, "what a graph shows to a host function between its kernels");
}

void graph_launch_begin(CUgraphExec executable) {
    const known_graph *g = find(executable);
    if (g)
        launch_begin(g->calls, g->call_count);
}

void graph_launch_end(CUgraphExec executable, bool succeeded) {
    launch_end(succeeded);
    const known_graph *g = find(executable);
    for (size_t i = 0; g && succeeded && i < g->copy_count; i++)
        copy_look(g->copies[i]);
}
