package dev.podbroker.selkies.routing;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.session.Route;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks a pod for each rule. */
public final class Endpoints {
    private static final String INSTANCE_LABEL = "app.kubernetes.io/instance";
    private static final int HIGHEST_PORT = 65535;

    private static final Comparator<Pod> BEST_FIRST = Comparator.<Pod, Boolean>comparing(pod -> !isReady(pod))
            .thenComparing(pod -> pod.getMetadata().getName());

    private Endpoints() {}

    /**
     * The routes of a session as things stand. However wide a Service's selector is, only a pod with the session's own
     * instance label is picked.
     *
     * @param pods of the session's namespace
     */
    public static List<Route> bind(List<Rule> rules, String sessionId, Collection<Pod> pods) {
        List<Pod> own = pods.stream()
                .filter(pod -> sessionId.equals(labels(pod).get(INSTANCE_LABEL)) && holdsItsAddress(pod))
                .sorted(BEST_FIRST)
                .toList();
        return rules.stream()
                .map(rule -> new Route(rule.host(), rule.prefix(), rule.rewrite(), rule.headers(), pick(rule, own)))
                .toList();
    }

    /** Where the session's link leads, and so what must answer before the session is running. */
    public static Optional<Route.Endpoint> main(List<Route> routes, String basePath) {
        return Optional.ofNullable(Route.find(routes, "", basePath))
                .or(() -> routes.stream().findFirst())
                .map(Route::endpoint);
    }

    private static Route.@Nullable Endpoint pick(Rule rule, List<Pod> pods) {
        return pods.stream()
                .filter(pod ->
                        labels(pod).entrySet().containsAll(rule.selector().entrySet()))
                .flatMap(pod -> endpoint(pod, rule.port()).stream())
                .findFirst()
                .orElse(null);
    }

    private static Optional<Route.Endpoint> endpoint(Pod pod, String port) {
        InetAddress address =
                NetUtil.createInetAddressFromIpAddressString(pod.getStatus().getPodIP());
        return numberOf(pod, port)
                .filter(number -> address != null && number > 0 && number <= HIGHEST_PORT)
                .map(number -> new Route.Endpoint(pod.getMetadata().getUid(), new InetSocketAddress(address, number)));
    }

    private static Optional<Integer> numberOf(Pod pod, String port) {
        if (!port.isEmpty() && port.length() <= 5 && port.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return Optional.of(Integer.parseInt(port));
        }
        return Stream.concat(pod.getSpec().getContainers().stream(), pod.getSpec().getInitContainers().stream())
                .flatMap(container -> container.getPorts().stream())
                .filter(each -> port.equals(each.getName()))
                .findFirst()
                .map(ContainerPort::getContainerPort);
    }

    /** A pod that has ended still shows the address that another may have by now. */
    private static boolean holdsItsAddress(Pod pod) {
        PodStatus status = pod.getStatus();
        return status != null
                && status.getPodIP() != null
                && pod.getMetadata().getDeletionTimestamp() == null
                && !"Succeeded".equals(status.getPhase())
                && !"Failed".equals(status.getPhase());
    }

    private static boolean isReady(Pod pod) {
        return pod.getStatus().getConditions().stream()
                .anyMatch(condition -> "Ready".equals(condition.getType()) && "True".equals(condition.getStatus()));
    }

    private static Map<String, String> labels(Pod pod) {
        return requireNonNullElse(pod.getMetadata().getLabels(), Map.of());
    }
}
