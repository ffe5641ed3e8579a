package dev.podbroker.identity;

import java.time.Instant;
import java.util.List;

/** Holds a proof against its user's record. It reads no clock and calls nothing. */
final class Standing {
    private Standing() {}

    /**
     * Returns if the proof lets its user in now.
     *
     * @throws SignInException with the reason why it does not
     */
    static void require(Proof proof, Account account, List<String> allowedDomains, Instant now) {
        User user = account.user();
        // First, as a made-up token must learn nothing about the user whom it names.
        if (proof.kind() == Proof.Kind.TOKEN
                && account.token(proof.tokenHash())
                        .filter(token -> now.isBefore(token.expiresAt()))
                        .isEmpty()) {
            throw PersonalTokens.invalid();
        }
        requireReadable(account);
        boolean over = proof.endsAt() != null && !now.isBefore(proof.endsAt());
        if (over || (proof.ofBrowser() && proof.epoch() < account.epoch())) {
            throw new SignInException(401, SignInException.SIGNED_OUT, "You have been signed out.", user);
        }
        requireAllowed(user, allowedDomains);
        if (proof.subject() != null
                && account.subject() != null
                && !proof.subject().equals(account.subject())) {
            throw new SignInException(
                    403,
                    "AccountMismatch",
                    user + " belongs to another account here than the one that you signed in with. An admin can"
                            + " relink the address if it is still you, or reset it if you are its new holder.",
                    user);
        }
        if (proof.subject() != null && account.revokes(proof.issuedAt())) {
            throw new SignInException(
                    401, "Revoked", "An admin has revoked this sign-in. Get a new one from the provider.", user);
        }
        if (account.suspended()) {
            throw new SignInException(
                    403, "Suspended", "An admin has suspended " + user + ". Your files are kept.", user);
        }
        if (account.movingTo() != null) {
            throw new SignInException(403, "Moving", "An admin is moving the files of " + user + ".", user);
        }
    }

    static void requireAllowed(User user, List<String> domains) {
        if (!domains.isEmpty() && domains.stream().noneMatch(domain -> isAt(user, domain))) {
            throw new SignInException(
                    403, "DomainNotAllowed", user + " is not in a domain whose users may sign in here.", user);
        }
    }

    static void requireReadable(Account account) {
        if (account.fault() != null) {
            throw new SignInException(
                    503,
                    "InvalidUserRecord",
                    "An admin must mend the BrokerUser " + account.user().recordName() + ": " + account.fault() + ".",
                    account.user());
        }
    }

    private static boolean isAt(User user, String domain) {
        int at = user.address().indexOf('@');
        return at > 0 && user.address().substring(at + 1).equals(domain);
    }
}
