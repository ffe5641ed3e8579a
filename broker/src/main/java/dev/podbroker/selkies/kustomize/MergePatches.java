package dev.podbroker.selkies.kustomize;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Applies a build's strategic merge patches. */
final class MergePatches {

    private MergePatches() {}

    static void apply(List<Source> sources, Map<Target, Resource> objects, Budget budget) {
        Map<Target, List<Resource>> patches = new LinkedHashMap<>();
        for (Source source : sources) {
            Resource.read(source, budget)
                    .forEach(patch -> join(
                            patches.computeIfAbsent(patch.identity(), target -> new ArrayList<>()), patch, budget));
        }
        if (patches.isEmpty() && !sources.isEmpty()) {
            throw sources.get(0).whole().fault("the merge patch is empty, and no other has content");
        }
        patches.values().stream().flatMap(List::stream).forEach(patch -> apply(patch, objects, budget));
    }

    /**
     * kustomize merges the patches of one object with each other first, which shows in the order of lists. Directives
     * mean something against the object only, so a patch that holds one stands alone.
     */
    private static void join(List<Resource> earlier, Resource patch, Budget budget) {
        budget.checkTime(patch.position());
        Resource last = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
        if (last == null || Merger.hasDirectives(last.body()) || Merger.hasDirectives(patch.body())) {
            earlier.add(patch);
        } else {
            Merger.ofPatches(patch).merge(last.body());
        }
    }

    private static void apply(Resource patch, Map<Target, Resource> objects, Budget budget) {
        budget.checkTime(patch.position());
        Resource target = objects.get(patch.identity());
        if (target == null) {
            throw patch.position().fault("the patch has no target: the build holds no " + patch.identity());
        }
        if (Merger.deletes(patch.body())) {
            objects.remove(patch.identity());
        } else {
            Merger.of(patch).merge(target.body());
        }
    }
}
