import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.*;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.common.acl.*;
import org.apache.kafka.common.resource.*;

/** Creates SCRAM users and ACLs. Arguments: a broker's address, and a JSON file that lists them. */
public class Grant {
  public static void main(String[] args) throws Exception {
    var grants = new ObjectMapper().readTree(new File(args[1]));
    try (var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", args[0]))) {
      for (var mechanism : List.of(ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512)) {
        var users = new ArrayList<UserScramCredentialAlteration>();
        for (var user : grants.get("users")) {
          var info = new ScramCredentialInfo(mechanism, 4096);
          users.add(new UserScramCredentialUpsertion(user.get(0).asText(), info, user.get(1).asText()));
        }
        admin.alterUserScramCredentials(users).all().get();
      }
      var acls = new ArrayList<AclBinding>();
      for (var acl : grants.get("acls")) {
        var words = acl.asText().split(" ");
        acls.add(new AclBinding(
            new ResourcePattern(ResourceType.fromString(words[2]), words[3], PatternType.LITERAL),
            new AccessControlEntry("User:" + words[0], "*", AclOperation.fromString(words[1]), AclPermissionType.ALLOW)));
      }
      admin.createAcls(acls).all().get();
      // The broker applies changes in order, and a little after the controller.
      while (admin.describeAcls(AclBindingFilter.ANY).values().get().size() < acls.size()) Thread.sleep(50);
    }
  }
}
