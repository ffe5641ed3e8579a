package dev.podbroker.session;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Choices;
import dev.podbroker.identity.Caller;
import java.util.Optional;

/** Whether a user can afford a launch. The API asks in order to answer at once, and the controller has the last word. */
public interface Allowance {
    /** The reason of a refusal or stop for want of budget. */
    String SPENT = "BudgetSpent";

    /** Reads from memory. */
    Optional<Cause> objection(App app, Caller caller, Choices choices);
}
