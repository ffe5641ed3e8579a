package dev.podbroker.selkies.cluster;

import dev.podbroker.identity.User;
import dev.podbroker.kubernetes.Names;

/** Tests that share the {@link Yard} of {@link BundlesIT}. Names are unique to each test. */
abstract class OnYard {
    static Yard yard;

    final User ada = Yard.someone();
    final String home = Names.namespace(ada);
}
