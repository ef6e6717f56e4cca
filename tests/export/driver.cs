// Plays input.txt on exported controllers. src/export/tests/engines.rs describes the exchange.

using System;
using System.IO;
using System.Text;

static class Driver {
    static readonly string[] Level = {
        "LaunchSpeed", "ClimbSpeed", "LevelGravity", "LevelFallSpeed", "LevelTopSpeed", "LevelAcceleration", "LevelBraking"
    };

    static void Main() {
        var output = new StringBuilder();
        object jump = null;
        foreach (string line in File.ReadLines("input.txt")) {
            int[] cells = Array.ConvertAll(line.Split(' '), int.Parse);
            if (cells.Length == 1) {
                jump = Activator.CreateInstance(Type.GetType("Model" + cells[0] + ".Jump"));
                continue;
            }
            Type type = jump.GetType();
            type.GetField("FloorHeight").SetValue(jump, cells[4]);
            type.GetField("CeilingHeight").SetValue(jump, cells[5]);
            type.GetField("Climbing").SetValue(jump, cells[6] == 1);
            for (int at = 0; at < Level.Length; at++) type.GetField(Level[at]).SetValue(jump, cells[7 + at] / 16.0);
            type.GetMethod("Step").Invoke(jump, new object[] { cells[0] == 1, cells[1], cells[2] == 1, cells[3] == 1 });
            int airborne = (bool)type.GetField("Airborne").GetValue(jump) ? 1 : 0;
            long x = (long)Math.Floor((double)type.GetField("X").GetValue(jump) * 65536);
            output.AppendFormat("> {0} {1} {2}\n", type.GetField("Height").GetValue(jump), airborne, x);
        }
        Console.Write(output);
    }
}
