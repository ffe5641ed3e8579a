package dev.podbroker.kubernetes;

import dev.podbroker.identity.KeySource;
import dev.podbroker.session.Instance;
import dev.podbroker.session.Instances;
import dev.podbroker.session.Workloads;
import dev.podbroker.store.Store;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Another way of running apps on the cluster. It stands behind the same ports, beside the back end's own pods. */
public interface Extension {

    /**
     * What the back end shares. Mirrors that are added to {@code api} are filled before the back end is ready.
     *
     * @param supplies null in a process that runs no controller
     */
    record Toolkit(
            Api api,
            SessionObjects objects,
            Store store,
            KeySource keys,
            @Nullable Supplies supplies) {}

    /** The back end's instances, and the extension's. */
    Instances beside(Instances own);

    /** The back end's workloads, and the extension's. Called only in a process that runs the controller. */
    Workloads beside(Workloads own);

    /** The pods of one of the extension's instances, from memory. Those that decide its status come first. */
    List<Pod> podsOf(Instance instance);

    /** The id of the session whose files the claim holds, if it is a home of the extension's. */
    Optional<String> sessionOfHome(PersistentVolumeClaim claim);

    /** What one of its instances has been given that no log may show. */
    List<String> secretsOf(Instance instance);
}
