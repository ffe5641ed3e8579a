package dev.podbroker.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.kubernetes.Placements;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Whether each tier of each app has a node that would take its pod if it were empty. Affinities are not weighed. */
record TierCheck(Installation installation) implements Check {
    /** How the taints begin that a node bears while it comes, goes or ails. */
    private static final List<String> PASSING_TAINTS = List.of(
            "node.kubernetes.io/",
            "node.cloudprovider.kubernetes.io/",
            "node.cilium.io/",
            "ToBeDeletedByClusterAutoscaler");

    @Override
    public void run(Consumer<Diagnosis> report) {
        List<App> apps = installation.apps();
        if (apps.isEmpty()) {
            report.accept(Diagnosis.ok("There are no apps yet."));
            return;
        }
        List<Node> nodes = installation.client().nodes().list().getItems();
        Set<String> labels = new TreeSet<>();
        for (App app : apps) {
            Optional<Cause> fault = app.fault()
                    .filter(cause -> cause.reason().equals("InvalidApp"))
                    .or(app::reportedFault);
            if (fault.isPresent()) {
                report.accept(Diagnosis.warning(
                        "The app " + app.name() + " cannot be launched: "
                                + fault.get().message(),
                        "Correct it. `podbroker validate` names the line."));
                continue;
            }
            Placements.of(app).forEach((tier, pod) -> {
                report.accept(
                        judge(app.name() + (tier.name().isEmpty() ? "" : ", tier " + tier.name()) + ": ", pod, nodes));
                Optional.ofNullable(tier.nodeLabel()).ifPresent(labels::add);
            });
        }
        labels.forEach(label -> untainted(label, nodes).ifPresent(report));
    }

    private static Diagnosis judge(String subject, PodSpec pod, List<Node> nodes) {
        Map<String, String> selector = pod.getNodeSelector();
        List<Node> inService = nodes.stream()
                .filter(node -> node.getMetadata().getLabels().entrySet().containsAll(selector.entrySet()))
                .filter(TierCheck::inService)
                .toList();
        if (inService.isEmpty()) {
            String labels =
                    selector.entrySet().stream().map(Object::toString).sorted().collect(Collectors.joining(" "));
            return Diagnosis.warning(
                    subject + "no node " + (labels.isEmpty() ? "" : "labelled " + labels + " ") + "is in service.",
                    "That is as it should be if its pool scales from zero. Otherwise add a node"
                            + (labels.isEmpty() ? "." : ", or run `kubectl label node NAME " + labels + "`."));
        }
        List<Diagnosis> obstacles = inService.stream()
                .flatMap(node -> obstacle(subject, pod, node).stream())
                .toList();
        int fitting = inService.size() - obstacles.size();
        if (fitting > 0) {
            return Diagnosis.ok(subject + "fits " + fitting + (fitting == 1 ? " node." : " nodes."));
        }
        Diagnosis first = obstacles.get(0);
        // A pod that may run anywhere may be waiting for a pool that has no node yet.
        return selector.isEmpty()
                ? Diagnosis.warning(first.finding(), "Unless a pool that fits scales from zero: " + first.remedy())
                : first;
    }

    private static Optional<Diagnosis> obstacle(String subject, PodSpec pod, Node node) {
        String start = subject + "no node fits. " + node.getMetadata().getName();
        for (Taint taint : barring(node)) {
            if (pod.getTolerations().stream().noneMatch(toleration -> tolerates(toleration, taint))) {
                return Optional.of(Diagnosis.failure(
                        start + " has the taint " + taint.getKey() + ", which the pod does not tolerate.",
                        "Remove the taint, or add a toleration to the app's podTemplate."));
            }
        }
        for (Map.Entry<String, BigDecimal> request : requestsOf(pod).entrySet()) {
            Quantity room = node.getStatus().getAllocatable().get(request.getKey());
            boolean device = request.getKey().contains("/");
            if (room == null ? device : room.getNumericalAmount().compareTo(request.getValue()) < 0) {
                return Optional.of(Diagnosis.failure(
                        start + " offers " + (room == null ? "no" : room + " of") + " " + request.getKey()
                                + ", which is less than the pod asks for.",
                        device
                                ? "See that the device's driver and plugin run on these nodes, or ask for less."
                                : "Lower the tier's requests, or use larger nodes."));
            }
        }
        return Optional.empty();
    }

    private static Optional<Diagnosis> untainted(String label, List<Node> nodes) {
        String mark = Placements.TIER_LABEL + "=" + label;
        return nodes.stream()
                .filter(node -> label.equals(node.getMetadata().getLabels().get(Placements.TIER_LABEL)))
                .filter(node ->
                        barring(node).stream().noneMatch(taint -> taint.getKey().equals(Placements.TIER_LABEL)))
                .map(node -> node.getMetadata().getName())
                .findFirst()
                .map(node -> Diagnosis.warning(
                        node + " is labelled " + mark + " but not tainted, so any pod may take its room.",
                        "To keep it for sessions, run `kubectl taint nodes -l " + mark + " " + mark + ":NoSchedule`."));
    }

    /** A limit with no request beside it is the request too. */
    private static Map<String, BigDecimal> requestsOf(PodSpec pod) {
        Map<String, BigDecimal> total = new TreeMap<>();
        for (Container container : pod.getContainers()) {
            ResourceRequirements resources = requireNonNullElse(container.getResources(), new ResourceRequirements());
            Map<String, Quantity> own = new HashMap<>(resources.getLimits());
            own.putAll(resources.getRequests());
            own.forEach((name, amount) -> total.merge(name, amount.getNumericalAmount(), BigDecimal::add));
        }
        total.values().removeIf(amount -> amount.signum() == 0);
        return total;
    }

    private static boolean inService(Node node) {
        boolean ready = node.getStatus().getConditions().stream()
                .anyMatch(condition -> "Ready".equals(condition.getType()) && "True".equals(condition.getStatus()));
        return ready
                && !Boolean.TRUE.equals(node.getSpec().getUnschedulable())
                && barring(node).stream()
                        .noneMatch(taint -> PASSING_TAINTS.stream().anyMatch(taint.getKey()::startsWith));
    }

    private static List<Taint> barring(Node node) {
        return node.getSpec().getTaints().stream()
                .filter(taint -> !"PreferNoSchedule".equals(taint.getEffect()))
                .toList();
    }

    private static boolean tolerates(Toleration toleration, Taint taint) {
        String key = requireNonNullElse(toleration.getKey(), "");
        String effect = requireNonNullElse(toleration.getEffect(), "");
        return (key.isEmpty() || key.equals(taint.getKey()))
                && (effect.isEmpty() || effect.equals(taint.getEffect()))
                && ("Exists".equals(toleration.getOperator())
                        || requireNonNullElse(toleration.getValue(), "")
                                .equals(requireNonNullElse(taint.getValue(), "")));
    }
}
