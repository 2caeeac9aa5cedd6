// A campaign on a real Slurm cluster of one node.
#include "tests/end_to_end/examples.hpp"

namespace horolog::testing {
namespace {

const std::string apart = "unshare --net --pid --fork --mount-proc --kill-child ";

BOOST_FIXTURE_TEST_SUITE(slurm, ExampleFolder)

BOOST_AUTO_TEST_CASE(runs_the_shards_and_names_one_that_is_lost,
                     *needs("/usr/sbin/slurmctld", "slurmctld") *
                         needs("/usr/sbin/slurmd", "slurmd") * needs("ip", "iproute2") *
                         only_if(apart + "true", "it needs root")) {
    // The folder's name and the IUT's arguments would do harm if a shell or Slurm read them.
    write("run.sh", R"sh(
        mkdir '%j $(touch hacked)'; cd '%j $(touch hacked)'
        test() {
            horolog test ../iut_examples/light --duration 100s --seeds 1..9 --shrink 0s --json \
                --iut-set fault=coarse-clock "$@" -- ../build/iut_examples/light \
                $'"\'; touch hacked\n#SBATCH --partition=absent\n' '' '`touch hacked`'
        }
        test >../here.jsonl
        test --slurm --shards 3 >../there.jsonl; echo "whole: $?"
        lost=horolog-out/light-1..9.campaign.2of3
        rm $lost.log; mkdir $lost.log
        test --slurm --shards 3 >/dev/null
        SBATCH_PARTITION=absent test --slurm; echo "refused: $?")sh");
    const Run run = shell(apart + "bash '" + source_dir().string() +
                          "/tests/live/fixtures/cluster.sh' bash run.sh");
    BOOST_TEST_CONTEXT(run.out << run.err << read("slurmctld.log") << read("slurmd.log")) {
        BOOST_TEST_REQUIRE(run.says("whole: 1\n"));
        BOOST_TEST(parse_records(read("there.jsonl")).size() == 9);
        BOOST_TEST(read("there.jsonl") == read("here.jsonl"));
        BOOST_TEST(run.says("shard 2/3 is missing"));
        BOOST_TEST(run.says("refused: 2\n"));
        BOOST_TEST(shell("find . -name hacked").out == "");
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::testing
