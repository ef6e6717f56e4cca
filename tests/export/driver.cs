// Plays input.txt on exported controllers. src/export/tests/engines.rs describes the exchange.

using System;
using System.IO;
using System.Text;

static class Driver {
    static readonly string[] Level = {
        "LaunchSpeed", "ClimbSpeed", "LevelGravity", "LevelFallSpeed", "LevelTopSpeed", "LevelAcceleration", "LevelBraking"
    };

    const int Seconds = 1, Collisions = 2, Wall = 40;

    static object jump;

    static T Get<T>(string field) { return (T)jump.GetType().GetField(field).GetValue(jump); }
    static void Set(string field, object value) { jump.GetType().GetField(field).SetValue(jump, value); }
    static void Call(string method, params object[] arguments) { jump.GetType().GetMethod(method).Invoke(jump, arguments); }

    static void Main() {
        var output = new StringBuilder();
        int way = 0;
        foreach (string line in File.ReadLines("input.txt")) {
            int[] cells = Array.ConvertAll(line.Split(' '), int.Parse);
            if (cells.Length == 2) {
                jump = Activator.CreateInstance(Type.GetType("Model" + cells[0] + ".Jump"));
                way = cells[1];
                continue;
            }
            if (way != Collisions) {
                Set("FloorHeight", cells[4]);
                Set("CeilingHeight", cells[5]);
            }
            Set("Climbing", cells[6] == 1);
            for (int at = 0; at < Level.Length; at++) Set(Level[at], cells[7 + at] / 16.0);
            bool button = cells[0] == 1, run = cells[2] == 1, crouch = cells[3] == 1;
            double third = 1 / Get<double>("FRAMES_PER_SECOND") / 3;
            if (way != Seconds) Call("Step", button, cells[1], run, crouch);
            else for (int part = 0; part < 3; part++) Call("Update", third, button, cells[1], run, crouch);
            if (way == Collisions) Collide(cells[4], cells[5]);
            long x = (long)Math.Floor(Get<double>("X") * 65536);
            output.AppendFormat("> {0} {1} {2}\n", Get<int>("Height"), Get<bool>("Airborne") ? 1 : 0, x);
        }
        Console.Write(output);
    }

    static void Collide(int floor, int ceiling) {
        if (Get<double>("X") > Wall) Call("HitWall", Wall);
        if (Get<double>("Y") > ceiling) Call("HitCeiling", ceiling);
        if (Get<int>("Height") <= floor) Call("HitFloor", floor);
        else Call("LeaveFloor");
    }
}
