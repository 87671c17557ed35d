// Graph calls as from CUDA 12 and 13. HIP has only default edges, whose data is all zeros; any other is refused.
#if defined(__cplusplus) && HIP_VERSION >= 60200000 && !defined(HIPSHIFT_PART_GRAPH)
#define HIPSHIFT_PART_GRAPH
namespace hipshift {
namespace detail {
inline bool default_edges(const hipGraphEdgeData* edges, size_t count) {
  for (size_t i = 0; edges && i < count; ++i) {
    if (edges[i].from_port != 0 || edges[i].to_port != 0 || edges[i].type != 0) return false;
  }
  return true;
}
// Runs a query that lists edges, and gives each its default data.
template <class Query> hipError_t list_edges(hipGraphEdgeData* edges, const size_t* count, Query query) {
  const size_t room = edges && count ? *count : 0;
  const hipError_t status = query();
  for (size_t i = 0; status == hipSuccess && i < room; ++i) edges[i] = hipGraphEdgeData{};
  return status;
}
}  // namespace detail

inline hipError_t graph_add_node(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* dependencies,
                                 const hipGraphEdgeData* edges, size_t count, hipGraphNodeParams* params) {
  return detail::default_edges(edges, count) ? hipGraphAddNode(node, graph, dependencies, count, params)
                                             : hipErrorNotSupported;
}
inline hipError_t graph_add_dependencies(hipGraph_t graph, const hipGraphNode_t* from, const hipGraphNode_t* to,
                                         const hipGraphEdgeData* edges, size_t count) {
  return detail::default_edges(edges, count) ? hipGraphAddDependencies(graph, from, to, count) : hipErrorNotSupported;
}
inline hipError_t graph_remove_dependencies(hipGraph_t graph, const hipGraphNode_t* from, const hipGraphNode_t* to,
                                            const hipGraphEdgeData* edges, size_t count) {
  return detail::default_edges(edges, count) ? hipGraphRemoveDependencies(graph, from, to, count)
                                             : hipErrorNotSupported;
}
inline hipError_t graph_get_edges(hipGraph_t graph, hipGraphNode_t* from, hipGraphNode_t* to, hipGraphEdgeData* edges,
                                  size_t* count) {
  return detail::list_edges(edges, count, [=] { return hipGraphGetEdges(graph, from, to, count); });
}
inline hipError_t graph_node_get_dependencies(hipGraphNode_t node, hipGraphNode_t* nodes, hipGraphEdgeData* edges,
                                              size_t* count) {
  return detail::list_edges(edges, count, [=] { return hipGraphNodeGetDependencies(node, nodes, count); });
}
inline hipError_t graph_node_get_dependent_nodes(hipGraphNode_t node, hipGraphNode_t* nodes, hipGraphEdgeData* edges,
                                                 size_t* count) {
  return detail::list_edges(edges, count, [=] { return hipGraphNodeGetDependentNodes(node, nodes, count); });
}

// CUDA 12's form, then CUDA 13's.
inline hipError_t stream_get_capture_info(hipStream_t stream, hipStreamCaptureStatus* status,
                                          unsigned long long* id = nullptr, hipGraph_t* graph = nullptr,
                                          const hipGraphNode_t** dependencies = nullptr, size_t* count = nullptr) {
  return hipStreamGetCaptureInfo_v2(stream, status, id, graph, dependencies, count);
}
inline hipError_t stream_get_capture_info(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id,
                                          hipGraph_t* graph, const hipGraphNode_t** dependencies,
                                          const hipGraphEdgeData** edges, size_t* count) {
  return edges ? hipErrorNotSupported : stream_get_capture_info(stream, status, id, graph, dependencies, count);
}
inline hipError_t stream_update_capture_dependencies(hipStream_t stream, hipGraphNode_t* dependencies,
                                                     const hipGraphEdgeData* edges, size_t count, unsigned flags = 0) {
  return detail::default_edges(edges, count) ? hipStreamUpdateCaptureDependencies(stream, dependencies, count, flags)
                                             : hipErrorNotSupported;
}

// cudaGraphExecUpdateResultInfo, less errorFromNode, which HIP does not report.
struct graph_exec_update_result_info {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode;
};
inline hipError_t graph_exec_update(hipGraphExec_t exec, hipGraph_t graph, graph_exec_update_result_info* info) {
  return info ? hipGraphExecUpdate(exec, graph, &info->errorNode, &info->result) : hipErrorInvalidValue;
}
}  // namespace hipshift
#endif
